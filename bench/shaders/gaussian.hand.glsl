const float W0 = 0.204, W1 = 0.18, W2 = 0.124, W3 = 0.066, W4 = 0.028;
uniform sampler2D A;
in vec2 uv;

#define AT(k) TAP(A, uv, float(DX) * (k), float(DY) * (k)).rgb
#define PAIR(k) (AT(k) + AT(-(k)))

void main() {
#if FILTERED
    // A tap between two texels weighs both.
    vec3 sides = (W1 + W2) * PAIR(1.0 + W2 / (W1 + W2)) + (W3 + W4) * PAIR(3.0 + W4 / (W3 + W4));
#else
    vec3 sides = W1 * PAIR(1.0) + W2 * PAIR(2.0) + W3 * PAIR(3.0) + W4 * PAIR(4.0);
#endif
    result = vec4(W0 * texture(A, uv).rgb + sides, 1.0);
}
