// What a reduction does with its total: FINISH names one of these.
@include "math.glsl"

#if IS_FLOAT
float mean(float total) { return COUNT == 0 ? NAN : total / float(COUNT); }
float root(float total) { return sqrt(total); }
float result(float x) { return x; }
#else
int mean(int total) { return total / COUNT; }

// Rounded down, even where sqrt falls just short of a whole root.
int root(float total) {
    float nearest = round(sqrt(total));
    return to_int(nearest) - int(nearest * nearest > total);
}

int result(float x) { return to_int(x); }
#endif

T plain_logarithm(float total) { return result(logarithm(total)); }

#ifdef T_Largest
// The total is of exp(x - largest), which means nothing if that is infinite.
T shifted_logarithm(float total) {
    float largest = float(Largest());
    return result(is_finite(largest) ? largest + logarithm(total) : largest);
}
#endif

T process() { return FINISH(Total()); }
