// The weighted loss of each label, or without X, just its weight. Labels is [N, D], X is [N, C, D].
@include "indexing.glsl"
@include "math.glsl"

float process(int idx[2]) {
    int label = Labels();
#ifdef T_Ignored
    if (label == Ignored()) return 0.0;
#endif
    expect_index(label, 0, CLASSES - 1);
    if (label < 0 || label >= CLASSES) return NAN;
    float result = 1.0;
#ifdef T_Weights
    result = Weights(label);
#endif
#ifdef T_X
    result *= -X(idx[0], label, idx[1]);
#endif
    return result;
}
