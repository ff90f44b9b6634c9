// How terms are put together: COMBINE names add, multiply, maximum or minimum.
@include "math.glsl"

// What COMBINE ignores. Given a literal, a compiler would simplify in ways that lose a NaN.
uniform T identity;

#ifdef IS_WIDE
@include "wide.glsl"
#define Operand Wide
#define NOTHING wide(identity)
#else
#define Operand T
#define NOTHING identity
T add(T a, T b) { return a + b; }
T multiply(T a, T b) { return a * b; }
#endif
