// Values that a compiler cannot see through, since it does not know that TexCoords is positive.

float fk_hidden_zero() { return min(TexCoords.x, 0.0); }

#define OPAQUE(T) T fk_opaque(T x) { return TexCoords.x < -1.0 ? T(TexCoords.x) : x; }
OPAQUE(float)
OPAQUE(vec2)
OPAQUE(vec3)
OPAQUE(vec4)
