uniform sampler2D Dye;
uniform sampler2D V;
in vec2 uv;
void main() { result = vec4(bilinear(Dye, uv - texture(V, uv).yx / SIZE).rgb, 1.0); }
