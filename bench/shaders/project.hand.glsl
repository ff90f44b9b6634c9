uniform sampler2D V;
uniform sampler2D P;
in vec2 uv;
void main() {
    vec2 gradient = texture(P, uv).x - vec2(TAP(P, uv, 0, -1).x, TAP(P, uv, -1, 0).x);
    result = vec4(texture(V, uv).xy - gradient, 0.0, 1.0);
}
