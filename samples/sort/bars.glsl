// Four bar charts, one below another, of A, B, C and D [N], whose values are from 0 to 1.
const int HEIGHT = 56;

@shape(4 * HEIGHT, 2 * dim_A(0), 3)
vec3 process(int idx[2])
{
    int i = idx[1] / 2;
    float value = vec4(A(i), B(i), C(i), D(i))[idx[0] / HEIGHT];
    bool is_bar = float(HEIGHT - idx[0] % HEIGHT) < 2.0 + value * float(HEIGHT - 8);
    return is_bar ? 0.6 + 0.4 * cos(4.5 * value + vec3(2.2, 3.9, 5.6)) : vec3(0.04, 0.06, 0.12);
}
