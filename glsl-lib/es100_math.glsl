// The component-wise built-ins of ES 3.00 that ES 1.00 lacks. Each is named fk_ and then the
// built-in's name. Lowering widens scalar arguments, so all the arguments have one size.

// The vector overloads of a scalar routine. V is the vectors' name without its size.
#define VECTORS_1(V, f)                                    \
    V##2 f(V##2 a) { return V##2(f(a.x), f(a.y)); }        \
    V##3 f(V##3 a) { return V##3(f(a.xy), f(a.z)); }       \
    V##4 f(V##4 a) { return V##4(f(a.xy), f(a.zw)); }
#define VECTORS_2(V, f)                                                    \
    V##2 f(V##2 a, V##2 b) { return V##2(f(a.x, b.x), f(a.y, b.y)); }      \
    V##3 f(V##3 a, V##3 b) { return V##3(f(a.xy, b.xy), f(a.z, b.z)); }    \
    V##4 f(V##4 a, V##4 b) { return V##4(f(a.xy, b.xy), f(a.zw, b.zw)); }

// Integers. None goes through a float, which would round those above 2^24.

int fk_abs(int x) { return x < 0 ? -x : x; }
int fk_sign(int x) { return int(x > 0) - int(x < 0); }
int fk_min(int a, int b) { return b < a ? b : a; }
int fk_max(int a, int b) { return a < b ? b : a; }
VECTORS_1(ivec, fk_abs)
VECTORS_1(ivec, fk_sign)
VECTORS_2(ivec, fk_min)
VECTORS_2(ivec, fk_max)

#define CLAMP(T) T fk_clamp(T x, T low, T high) { return min(max(x, low), high); }
CLAMP(int)
CLAMP(ivec2)
CLAMP(ivec3)
CLAMP(ivec4)

// Rounding.

float fk_trunc(float x) { return x < 0.0 ? ceil(x) : floor(x); }

// floor(x + 0.5) is wrong wherever the sum is rounded, as at 0.49999997 and 8388609.
float fk_roundEven(float x) {
    float whole = floor(abs(x));
    float rest = abs(x) - whole;
    if (rest > 0.5 || (rest == 0.5 && fract(0.5 * whole) != 0.0)) whole += 1.0;
    return x < 0.0 ? -whole : x > 0.0 ? whole : x;
}

VECTORS_1(vec, fk_trunc)
VECTORS_1(vec, fk_roundEven)

#define MODF(T) T fk_modf(T x, out T whole) { whole = trunc(x); return x - whole; }
MODF(float)
MODF(vec2)
MODF(vec3)
MODF(vec4)

// Selecting. Arithmetic would let a NaN or an infinity in from the side that is not chosen.

float fk_mix(float a, float b, bool c) { return c ? b : a; }
vec2 fk_mix(vec2 a, vec2 b, bvec2 c) { return vec2(c.x ? b.x : a.x, c.y ? b.y : a.y); }
vec3 fk_mix(vec3 a, vec3 b, bvec3 c) { return vec3(mix(a.xy, b.xy, c.xy), c.z ? b.z : a.z); }
vec4 fk_mix(vec4 a, vec4 b, bvec4 c) { return vec4(mix(a.xy, b.xy, c.xy), mix(a.zw, b.zw, c.zw)); }

// Classifying. Drivers fold away the tests for NaN that are built from < and >.

#define LARGEST_FLOAT 3.4028234e38
#define CLASSIFY(B, T)                           \
    B fk_isnan(T x) { return notEqual(x, x); }   \
    B fk_isinf(T x) { return greaterThan(abs(x), T(LARGEST_FLOAT)); }

bool fk_isnan(float x) { return x != x; }
bool fk_isinf(float x) { return abs(x) > LARGEST_FLOAT; }
CLASSIFY(bvec2, vec2)
CLASSIFY(bvec3, vec3)
CLASSIFY(bvec4, vec4)
