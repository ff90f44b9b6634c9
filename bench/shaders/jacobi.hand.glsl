uniform sampler2D P;
uniform sampler2D Divergence;
in vec2 uv;
void main() {
    float around = TAP(P, uv, 0, -1).x + TAP(P, uv, 0, 1).x + TAP(P, uv, -1, 0).x +
                   TAP(P, uv, 1, 0).x;
    result = vec4(0.25 * (around - texture(Divergence, uv).x), 0.0, 0.0, 1.0);
}
