// What a reduction does with a total of floats: FINISH names one of these.
@include "integers.glsl"

uniform float count;

float mean(float total) { return IS_EMPTY == 1 ? NAN : total / count; }
float root(float total) { return sqrt(total); }
float plain_logarithm(float total) { return logarithm(total); }

#ifdef T_Centre
float shifted_mean(float total) { return float(Centre()) + mean(total); }

// The total is of exp(x - largest), which means nothing if that is infinite.
float with_excess(float largest, float excess) {
    return is_finite(largest) ? largest + excess : largest;
}

// Toward zero.
int with_excess(int largest, float excess) {
    int floored = unwrapped(largest + int(excess), float(largest) + excess);
    return floored + int(floored < 0 && fract(excess) > 0.0);
}

T shifted_logarithm(float total) { return with_excess(Centre(), logarithm(total)); }
#endif

T process() { return FINISH(Total()); }
