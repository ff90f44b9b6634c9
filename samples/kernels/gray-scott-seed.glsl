// The start of a Gray-Scott run: all U, apart from a spiral of drops of V. Give a shape [H, W].
const int DROPS = 24;
const float DROP_RADIUS = 4.0;
const float GOLDEN_ANGLE = 2.39996323;

void process(int idx[2], out float U, out float V)
{
    vec2 size = vec2(dim_out(1), dim_out(0));
    vec2 position = vec2(idx[1], idx[0]);
    V = 0.0;
    for (int i = 0; i < DROPS; i++) {
        float angle = GOLDEN_ANGLE * float(i);
        float radius = 0.45 * sqrt((float(i) + 0.5) / float(DROPS));
        vec2 drop = size * (0.5 + radius * vec2(cos(angle), sin(angle)));
        V = distance(position, drop) < DROP_RADIUS ? 0.25 : V;
    }
    U = 1.0 - 2.0 * V;
}
