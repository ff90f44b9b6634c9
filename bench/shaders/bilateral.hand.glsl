const float LOG2_E = 1.44269504, SPACE = 0.125 * LOG2_E, RANGE = 50.0 * LOG2_E;
uniform sampler2D A;
in vec2 uv;

vec4 weighted(vec3 centre, float x, float y) {
    vec3 colour = TAP(A, uv, x, y).rgb, change = colour - centre;
    return exp2(-SPACE * (x * x + y * y) - RANGE * dot(change, change)) * vec4(colour, 1.0);
}

#define AT(x, y) weighted(centre, x, y)
#define SIDES(y) AT(-2.0, y) + AT(-1.0, y) + AT(1.0, y) + AT(2.0, y)
#define ROW(y) SIDES(y) + AT(0.0, y)

void main() {
    vec3 centre = texture(A, uv).rgb;
    vec4 sum = vec4(centre, 1.0) + ROW(-2.0) + ROW(-1.0) + SIDES(0.0) + ROW(1.0) + ROW(2.0);
    result = vec4(sum.rgb / sum.a, 1.0);
}
