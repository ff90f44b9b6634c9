/* Comments /* nest */ here, and a backslash continues none. */
enable f16; // \
@group(0) @binding(0) var<storage, read_write> data : array<vec4<f16> >;
const größe : vec2<u32> = vec2<u32>(1u, 0xEu + 1u);

fn half_of(p : ptr<function, f32>) -> f32 {
#ifdef WIDE
    let m : array<vec2<f32>, 2>= array<vec2<f32>, 2>();
#endif
    _ = größe.x >> 1u;
    return 1. / *p - -.5e+1f;
}
