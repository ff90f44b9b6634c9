// The matrix built-ins of ES 3.00, for the square matrices that ES 1.00 has.

mat2 fk_outerProduct(vec2 c, vec2 r) { return mat2(c * r.x, c * r.y); }
mat3 fk_outerProduct(vec3 c, vec3 r) { return mat3(c * r.x, c * r.y, c * r.z); }
mat4 fk_outerProduct(vec4 c, vec4 r) { return mat4(c * r.x, c * r.y, c * r.z, c * r.w); }

mat2 fk_transpose(mat2 m) { return mat2(m[0].x, m[1].x, m[0].y, m[1].y); }

mat3 fk_transpose(mat3 m) {
    vec3 a = m[0], b = m[1], c = m[2];
    return mat3(a.x, b.x, c.x, a.y, b.y, c.y, a.z, b.z, c.z);
}

mat4 fk_transpose(mat4 m) {
    vec4 a = m[0], b = m[1], c = m[2], d = m[3];
    return mat4(a.x, b.x, c.x, d.x, a.y, b.y, c.y, d.y, a.z, b.z, c.z, d.z, a.w, b.w, c.w, d.w);
}

// The cross product in four dimensions: its dot product with v is the determinant of (v, a, b, c).
vec4 fk_cross(vec4 a, vec4 b, vec4 c) {
    vec3 bc = cross(b.xyz, c.xyz);
    return vec4(a.w * bc + cross(a.xyz, c.w * b.xyz - b.w * c.xyz), -dot(a.xyz, bc));
}

float fk_determinant(mat2 m) { return m[0].x * m[1].y - m[1].x * m[0].y; }
float fk_determinant(mat3 m) { return dot(m[0], cross(m[1], m[2])); }
float fk_determinant(mat4 m) { return dot(m[0], fk_cross(m[1], m[2], m[3])); }

// Each row of an inverse is at right angles to all the matrix's columns but one.

mat2 fk_inverse(mat2 m) { return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) / determinant(m); }

mat3 fk_inverse(mat3 m) {
    mat3 rows = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(rows) / dot(m[0], rows[0]);
}

mat4 fk_inverse(mat4 m) {
    vec4 a = m[0], b = m[1], c = m[2], d = m[3];
    mat4 rows = mat4(fk_cross(b, c, d), fk_cross(c, a, d), fk_cross(a, b, d), fk_cross(b, a, c));
    return transpose(rows) / dot(a, rows[0]);
}
