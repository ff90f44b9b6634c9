// How far the elements of X reach above zero, and how far below it.
@include "nest.glsl"

void begin(int idx[RESULT_RANK]) {}

vec2 operand(int counter[LOOP_RANK]) { return max(X(counter) * vec2(1.0, -1.0), 0.0); }
