uniform sampler2D A;
void main() {
    uint index = uint(gl_VertexID);
    vec2 cell = floor(texelFetch(A, ivec2(index % LIST_WIDTH, index / LIST_WIDTH), 0).yx);
    gl_Position = vec4((2.0 * cell + 1.0) / SIZE - 1.0, 0.0, 1.0);
    gl_PointSize = 1.0;
}
