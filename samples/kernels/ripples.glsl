// Ripples from two springs, as a Shadertoy shader. Give it --shape H,W; with --steps it moves.
#define TAU 6.2831853

float wave(vec2 at, vec2 spring)
{
    float reach = distance(at, spring);
    return sin(TAU * (9.0 * reach - iTime)) / (1.0 + 4.0 * reach);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    vec2 at = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    float height = wave(at, vec2(-0.3, 0.15)) + wave(at, vec2(0.25, -0.1));
    vec3 deep = vec3(0.02, 0.15, 0.35), crest = vec3(0.75, 0.95, 1.0);
    fragColor = vec4(mix(deep, crest, smoothstep(-1.0, 1.0, height)), 1.0);
}
