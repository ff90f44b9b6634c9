// Comes before each hand-written fragment shader. SIZE is the target's width and height. With
// FILTERED, the sampler of a shader's first input is linear if the shader interpolates.
#define TAP(image, at, x, y) texture(image, at + vec2(x, y) / SIZE)

out vec4 result;

vec4 bilinear(sampler2D image, vec2 at) {
#if FILTERED
    return texture(image, at);
#else
    vec2 position = at * SIZE - 0.5, low = floor(position), share = position - low;
    at = (low + 0.5) / SIZE;
    return mix(mix(texture(image, at), TAP(image, at, 1, 0), share.x),
               mix(TAP(image, at, 0, 1), TAP(image, at, 1, 1), share.x), share.y);
#endif
}
