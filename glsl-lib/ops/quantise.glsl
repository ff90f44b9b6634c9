// Rounds X over its scale to an integer from LEAST to MOST.
@include "coefficients.glsl"
@include "quotient.glsl"

#if defined(LEFT_SCALE)

// X is a sum of products, whose factors have scales of their own.
uniform float left_scale, right_scale;

float in_steps(T_X sum, float divisor) {
#ifdef T_Bias
    float total = float(int(sum) + Bias());
#else
    float total = float(sum);
#endif
    return total * kept(quotient(kept(LEFT_SCALE * RIGHT_SCALE), divisor));
}

#elif defined(IS_EXACT)

// As in a float64, a quotient that is only next to a tie is none.
float in_steps(T_X x, float divisor) {
    float steps = quotient(float(x), divisor);
    return fract(steps) == 0.5 ? steps + 0.25 * sign(shortfall(float(x), divisor, steps)) : steps;
}

#elif MOST < 256
float in_steps(T_X x, float divisor) { return small_quotient(float(x), divisor); }
#else
float in_steps(T_X x, float divisor) { return quotient(float(x), divisor); }
#endif

// A NaN gives the least.
int convert(T_X x, float divisor, int zero) {
    float level = roundEven(in_steps(x, divisor)) + float(zero);
    return int(level > float(LEAST) ? min(level, float(MOST)) : float(LEAST));
}
