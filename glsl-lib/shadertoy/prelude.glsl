// What a Shadertoy shader takes for granted. This goes between a prototype of mainImage and the
// text of the shader.
//
// GIVEN(X) and MISSING(X) apply X to the number of each channel that is an input, or is none.

const int HW_PERFORMANCE = 1;
const vec3 iResolution = vec3(dim_out(1), dim_out(0), 1);
uniform float iTime = 0.0;
uniform float iTimeDelta = 1.0 / 60.0;
uniform float iFrameRate = 60.0;
uniform int iFrame = 0;
uniform vec4 iMouse = vec4(0.0);
uniform vec4 iDate = vec4(2000.0, 0.0, 1.0, 0.0);
uniform float iSampleRate = 44100.0;
uniform float iChannelTime[4] = float[](0.0, 0.0, 0.0, 0.0);

// It stands for gl_FragCoord, which counts the texels of whatever layout the output has.
vec4 fk_frag_coord;

// Channels. A tensor may lie in any layout, so in place of a sampler there is its number.

struct fk_sampler2D { int number; };

vec4 fk_as_texel(float value) { return vec4(value, 0.0, 0.0, 1.0); }
vec4 fk_as_texel(vec2 value) { return vec4(value, 0.0, 1.0); }
vec4 fk_as_texel(vec3 value) { return vec4(value, 1.0); }
vec4 fk_as_texel(vec4 value) { return value; }

// A GPU's weights have 8 bits, so it gives exactly a texel near that texel's centre. Shaders that
// keep their state in a buffer rely on that.
vec2 fk_snapped(vec2 at) {
    vec2 centre = floor(at + 0.5);
    return mix(at, centre, step(abs(at - centre), vec2(1.0 / 512.0)));
}

#define DECLARE_GIVEN(n)                                                               \
    const fk_sampler2D iChannel##n = fk_sampler2D(n);                                  \
    const ivec2 fk_size##n = ivec2(dim_iChannel##n(1), dim_iChannel##n(0));            \
    vec4 fk_filter##n(vec2 uv) {                                                       \
        vec2 size = vec2(fk_size##n);                                                  \
        vec2 at = fk_snapped(fract(uv) * size - 0.5);                                  \
        return fk_as_texel(iChannel##n##_linear_wrap(size.y - 1.0 - at.y, at.x));      \
    }                                                                                  \
    vec4 fk_fetch##n(ivec2 at) {                                                       \
        vec4 texel = fk_as_texel(iChannel##n##_linear(fk_size##n.y - 1 - at.y, at.x)); \
        bool is_inside = all(greaterThanEqual(at, ivec2(0))) &&                        \
                         all(lessThan(at, fk_size##n));                                \
        return is_inside ? texel : vec4(0.0);                                          \
    }
GIVEN(DECLARE_GIVEN)

// No constant, so that the linker can tell whether the shader reaches it.
#define DECLARE_MISSING(n)    \
    fk_sampler2D iChannel##n; \
    const ivec2 fk_size##n = ivec2(0);
MISSING(DECLARE_MISSING)

const vec3 iChannelResolution[4] =
    vec3[](vec3(fk_size0, 1), vec3(fk_size1, 1), vec3(fk_size2, 1), vec3(fk_size3, 1));

// Where a call names its channel, inlining leaves only that one of these choices.
#define SIZE(n) channel.number == n ? fk_size##n :
#define FILTER(n) channel.number == n ? fk_filter##n(uv) :
#define FETCH(n) channel.number == n ? fk_fetch##n(at) :

// A channel has no mipmaps, so levels, biases and gradients change nothing.

@inline ivec2 textureSize(fk_sampler2D channel, int level) { return GIVEN(SIZE) ivec2(0); }
@inline vec4 texture(fk_sampler2D channel, vec2 uv) { return GIVEN(FILTER) vec4(0.0); }
@inline vec4 texelFetch(fk_sampler2D channel, ivec2 at, int level) {
    return level != 0 ? vec4(0.0) : GIVEN(FETCH) vec4(0.0);
}

@inline vec4 texelFetchOffset(fk_sampler2D channel, ivec2 at, int level, ivec2 offset) {
    return texelFetch(channel, at + offset, level);
}
@inline vec4 texture(fk_sampler2D channel, vec2 uv, float bias) { return texture(channel, uv); }
@inline vec4 textureLod(fk_sampler2D channel, vec2 uv, float level) { return texture(channel, uv); }
@inline vec4 textureGrad(fk_sampler2D channel, vec2 uv, vec2 dx, vec2 dy) {
    return texture(channel, uv);
}
@inline vec4 textureProj(fk_sampler2D channel, vec3 uv) { return texture(channel, uv.xy / uv.z); }
@inline vec4 textureProj(fk_sampler2D channel, vec4 uv) { return texture(channel, uv.xy / uv.w); }
@inline vec4 textureOffset(fk_sampler2D channel, vec2 uv, ivec2 offset) {
    return texture(channel, uv + vec2(offset) / vec2(textureSize(channel, 0)));
}
@inline vec4 textureLodOffset(fk_sampler2D channel, vec2 uv, float level, ivec2 offset) {
    return textureOffset(channel, uv, offset);
}

// They stand for dFdy, since the output's rows run downwards. Only to name a derivative ties a
// kernel to its layout.
#if HAS_DERIVATIVES
float fk_dFdy(float value) { return -dFdy(value); }
vec2 fk_dFdy(vec2 value) { return -dFdy(value); }
vec3 fk_dFdy(vec3 value) { return -dFdy(value); }
vec4 fk_dFdy(vec4 value) { return -dFdy(value); }

// A neighbour may lie beyond the edge, where there is no index.
#define COLUMN_AND_ROW floor(TexCoords * iResolution.xy)
#else
#define COLUMN_AND_ROW vec2(idx[1], idx[0])
#endif

// PIXEL is vec3 or vec4. The first statement is moved before the initialisers of the shader's
// globals, which may use gl_FragCoord.
PIXEL process(int idx[2]) {
    fk_frag_coord = vec4(COLUMN_AND_ROW * vec2(1, -1) + vec2(0.5, iResolution.y - 0.5), 0.5, 1.0);
    vec4 colour = vec4(0.0);
    mainImage(colour, fk_frag_coord.xy);
    return PIXEL(colour);
}
