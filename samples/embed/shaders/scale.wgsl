Named by their TYPE: scale_f32 and scale_f16. The snippet is in enables.tmpl.

#define(VARIANTS)
[
  {"REPLS": {"TYPE": "f32", "GROUP": 64}},
  {"REPLS": {"TYPE": "f16", "GROUP": 128}, "DECLS": ["HALF"]},
]
#end(VARIANTS)

#define(SHADER)
DECLS
@group(0) @binding(0) var<storage, read_write> values: array<vec4<{{TYPE}}>>;
@group(0) @binding(1) var<uniform> factor: f32;

@compute @workgroup_size({{GROUP}})
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if (id.x < arrayLength(&values)) {
        values[id.x] *= {{TYPE}}(factor);
    }
}
#end(SHADER)
