uniform sampler2D V;
in vec2 uv;
void main() {
    vec2 here = texture(V, uv).xy;
    result = vec4((TAP(V, uv, 0, 1).x - here.x) + (TAP(V, uv, 1, 0).y - here.y), 0.0, 0.0, 1.0);
}
