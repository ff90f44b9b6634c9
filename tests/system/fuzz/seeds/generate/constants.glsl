//3000000000
const mat3 M = inverse(mat3(2.0) + outerProduct(vec3(1, 2, 3), cross(vec3(1), vec3(0, 1, 2))));
const uint H = packHalf2x16(refract(normalize(vec2(1, -1)), vec2(0, 1), .5e0f));
const ivec2 I = ivec2(unpackSnorm2x16(H) * 1e10) / 7 >> 3;
const struct S { bvec2 b; float f[2]; } s = S(lessThan(I, ivec2(07)), float[2](determinant(M), mod(7., 2.)));
uniform S given[2];
float process() {
    float list[abs(I.x) % 4 + 1];
    return (M * vec3(A())).x + float(s == given[1] ^^ any(s.b)) + float(list.length()) + unpackHalf2x16(H + uint(B())).y;
}
