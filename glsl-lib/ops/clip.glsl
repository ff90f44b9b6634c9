// Either bound may be left out. Where they cross, the upper one wins.
@include "math.glsl"

T process() {
    T x = X();
#ifdef T_LOW
    x = maximum(x, T(LOW()));
#endif
#ifdef T_HIGH
    x = minimum(x, T(HIGH()));
#endif
    return x;
}
