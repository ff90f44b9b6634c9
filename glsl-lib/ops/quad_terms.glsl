// TERM and COMBINE on each lane of a quad.
@include "combine.glsl"
@include "terms.glsl"

vec4 terms(vec4 x, vec4 centre) {
    return vec4(TERM(x.x, centre.x), TERM(x.y, centre.y), TERM(x.z, centre.z), TERM(x.w, centre.w));
}

vec4 combine(vec4 a, vec4 b) {
    return vec4(COMBINE(a.x, b.x), COMBINE(a.y, b.y), COMBINE(a.z, b.z), COMBINE(a.w, b.w));
}
