Three shaders: blend_frag_add, blend_frag_screen and blend_frag_mask.
Text outside the blocks, such as this, is ignored.

#define(VARIANTS)
[
  {"SHADER_SUFFIX": "add", "REPLS": {"MIX": "a + b"}, "DECLS": ["CLAMPED"]},
  {"SHADER_SUFFIX": "screen", "REPLS": {"MIX": "a + b - a * b"}, "DECLS": ["PLAIN"]},
  {"SHADER_SUFFIX": "mask", "REPLS": {"MIX": "a * luma(b.rgb)"}, "DECLS": ["PLAIN"]},
]
#end(VARIANTS)

#define(DECLS)
#decl(PLAIN)
vec4 finish(vec4 v) { return v; }
#enddecl(PLAIN)
#decl(CLAMPED)
vec4 finish(vec4 v) { return clamp(v, 0.0, 1.0); }
#enddecl(CLAMPED)
#end(DECLS)

#define(SHADER)
#version 300 es
precision highp float;
#include "luma.inc"

uniform highp sampler2D below, above;
out vec4 colour;

DECLS

void main()
{
    vec4 a = texelFetch(below, ivec2(gl_FragCoord.xy), 0);
    vec4 b = texelFetch(above, ivec2(gl_FragCoord.xy), 0);
    colour = finish({{MIX}});
}
#end(SHADER)
