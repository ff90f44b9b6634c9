// One step of a two-dimensional FFT, in Stockham's order, which needs no reversal of bits.
// A is [N, N, 2]: real and imaginary parts. N is a power of two, and it takes log2(N) steps.
uniform int STEP;

// z, turned clockwise by this share of a circle.
vec2 turn(vec2 z, float share)
{
    float c = cos(6.28318531 * share), s = sin(6.28318531 * share);
    return vec2(c * z.x + s * z.y, c * z.y - s * z.x);
}

// Joins four transforms whose side is `span` into one of twice that side.
vec2 process(int idx[2])
{
    int span = int(round(exp2(float(STEP)))), middle = dim_A(0) / 2;
    ivec2 to = ivec2(idx[0], idx[1]);
    ivec2 even = to / (2 * span) * span + to % span, odd = even + middle;
    vec2 share = vec2(to % (2 * span)) / float(2 * span);
    vec2 upper = A(even[0], even[1]) + turn(A(even[0], odd[1]), share[1]);
    vec2 lower = A(odd[0], even[1]) + turn(A(odd[0], odd[1]), share[1]);
    return upper + turn(lower, share[0]);
}
