// MAP and COMBINE on each lane of a quad.
@include "combine.glsl"
@include "mappings.glsl"

vec4 mapped(vec4 x, vec4 centre) {
    return vec4(MAP(x.x, centre.x), MAP(x.y, centre.y), MAP(x.z, centre.z), MAP(x.w, centre.w));
}

vec4 combine(vec4 a, vec4 b) {
    return vec4(COMBINE(a.x, b.x), COMBINE(a.y, b.y), COMBINE(a.z, b.z), COMBINE(a.w, b.w));
}
