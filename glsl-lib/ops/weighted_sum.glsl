// alpha * A + beta * B, where B may be left out.
uniform T alpha, beta;

#ifdef INT_BITS
@include "integers.glsl"
@include "wide.glsl"

int process() {
    Wide sum = product(wide(alpha), wide(A()));
#ifdef T_B
    sum = add(sum, product(wide(beta), wide(B())));
#endif
    return unwrapped(low_bits(sum), estimate(sum));
}
#elif defined(T_B)
T process() { return alpha * A() + beta * B(); }
#else
T process() { return alpha * A(); }
#endif
