// The variance, from the mean of the deviations from a centre and the mean of their squares.
@include "math.glsl"

float process() { return maximum(MeanSquare() - Offset() * Offset(), 0.0); }
