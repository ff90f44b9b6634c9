const mat3 MATRIX = mat3(0.299, -0.169, 0.5, 0.587, -0.331, -0.419, 0.114, 0.5, -0.081);
const vec3 OFFSET = vec3(0.0, 0.5, 0.5);
uniform sampler2D A;
in vec2 uv;
void main() { result = vec4(MATRIX * texture(A, uv).rgb + OFFSET, 1.0); }
