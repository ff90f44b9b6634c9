// Values that a compiler cannot see through, since it does not know that TexCoords is positive.

float fk_hidden_zero() { return min(TexCoords.x, 0.0); }

bool fk_no_fast_math() { return isnan(TexCoords.x); }

#define OPAQUE(T) T fk_opaque(T x) { return TexCoords.x < -1.0 ? T(TexCoords.x) : x; }
OPAQUE(float)
OPAQUE(vec2)
OPAQUE(vec3)
OPAQUE(vec4)
OPAQUE(mat2)
OPAQUE(mat3)
OPAQUE(mat4)
OPAQUE(mat2x3)
OPAQUE(mat2x4)
OPAQUE(mat3x2)
OPAQUE(mat3x4)
OPAQUE(mat4x2)
OPAQUE(mat4x3)
