// How steps are put together: `Operand COMBINE(Operand, Operand)`, which the planner gives.
@include "given.glsl"

// What COMBINE ignores. Given a literal, a compiler would simplify in ways that lose a NaN.
uniform Operand identity;
