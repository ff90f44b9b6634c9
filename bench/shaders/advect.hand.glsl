uniform sampler2D V;
uniform sampler2D Force;
in vec2 uv;
void main() {
#if FILTERED
    vec2 velocity = texelFetch(V, ivec2(gl_FragCoord.xy), 0).xy; // It needs no filtering.
#else
    vec2 velocity = texture(V, uv).xy;
#endif
    result = vec4(bilinear(V, uv - velocity.yx / SIZE).xy + texture(Force, uv).xy, 0.0, 1.0);
}
