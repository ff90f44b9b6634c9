// Operators on the bits of integers, in two's complement. GLSL ES 1.00 has no bit operations, so
// these are arithmetic, and no value on the way is larger than the operands or the result. OP names
// the function. A narrow type comes with its range, LEAST to MOST.

#ifdef LEAST
#define ALL_ONES (LEAST + MOST)
#define HIGH_HALF(number) 0
#else
#define ALL_ONES (-1)
#define HIGH_HALF(number) ((number) / 65536)
#endif

vec4 bytes_of(int number) {
    int high = HIGH_HALF(number), low = number - high * 65536;
    vec2 halves = vec2(low, high), upper = floor(halves * (1.0 / 256.0));
    return vec4(halves - upper * 256.0, upper);
}

// Of numbers that are not negative, in all four bytes at once.
int shared_bits(int left, int right) {
    vec4 a = bytes_of(left), b = bytes_of(right), both = vec4(0);
    float bit = 128.0;
    @unroll for (int i = 0; i < 8; i++) {
        vec4 in_a = step(bit, a) * bit, in_b = step(bit, b) * bit;
        a -= in_a;
        b -= in_b;
        both += min(in_a, in_b);
        bit *= 0.5;
    }
    ivec2 halves = ivec2(both.xy + both.zw * 256.0);
    return halves.x + halves.y * 65536;
}

// A negative number has the bits that its complement lacks.
int BitwiseAnd(int a, int b) {
    int x = a < 0 ? -1 - a : a, y = b < 0 ? -1 - b : b, both = shared_bits(x, y);
    return a < 0 && b < 0 ? a - (y - both) : a < 0 ? b - both : b < 0 ? a - both : both;
}

// Taking away bits that a number has, and adding bits that it lacks, carry nothing.
int BitwiseOr(int a, int b) { return a + (b - BitwiseAnd(a, b)); }
int BitwiseXor(int a, int b) {
    int both = BitwiseAnd(a, b);
    return (a - both) + (b - both);
}
int BitwiseNot(int a) { return ALL_ONES - a; }

#ifdef LEAST
// For an exponent below 16.
int power_of_two(int exponent) {
    return (exponent % 2 == 1 ? 2 : 1) * (exponent % 4 >= 2 ? 4 : 1) *
           (exponent % 8 >= 4 ? 16 : 1) * (exponent % 16 >= 8 ? 256 : 1);
}

int ShiftRight(int a, int places) { return places < 16 ? a / power_of_two(places) : 0; }
int ShiftLeft(int a, int places) {
    int factor = power_of_two(places);
    return places < 16 ? a % (MOST / factor + 1) * factor : 0;
}
#endif

#ifdef T_B
int process() { return OP(A(), B()); }
#else
int process() { return OP(A()); }
#endif
