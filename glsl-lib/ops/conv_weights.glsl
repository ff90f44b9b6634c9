// What multiplies a quad of channels into the quad of features from `feature` on.
#if IS_DEPTHWISE
#define Weights vec4
vec4 weights_at(int feature, int quad, int row, int column) {
    return fk_quad_W(feature / 4, 0, row, column);
}
#else
#define Weights mat4
mat4 weights_at(int feature, int quad, int row, int column) {
    mat4 weights;
    @unroll for (int i = 0; i < 4; i++) weights[i] = fk_quad_W(feature + i, quad, row, column);
    return weights;
}
#endif

// Of the channels that such features read.
int first_quad_for(int feature) {
#if IS_DEPTHWISE
    return feature / 4;
#elif defined(GROUP_FEATURES)
    return feature / GROUP_FEATURES * QUADS(dim_W(1));
#else
    return 0;
#endif
}
