// Softmax or LogSoftmax, given the largest element and the sum of exp(x - largest).
@include "math.glsl"

float process() {
    float shifted = X() - Largest(), total = Total();
#ifdef LOGARITHM
    return shifted - logarithm(total);
#else
    return exponential(shifted) / total;
#endif
}
