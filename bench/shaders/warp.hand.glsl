uniform sampler2D A;
in vec3 from;
void main() { result = vec4(bilinear(A, from.xy / from.z).rgb, 1.0); }
