// MeanVarianceNormalization. Unlike the other normalisations, it adds its epsilon after the root.
@include "math.glsl"

float process() { return (X() - Centre() - Offset()) / (square_root(Variance()) + 1e-9); }
