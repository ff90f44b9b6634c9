@include "indexing.glsl"

T process(int idx[RANK]) {
    idx[AXIS] = resolved(INDICES(), dim_X(AXIS));
    return X(idx);
}
