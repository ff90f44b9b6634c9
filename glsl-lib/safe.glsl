// Safe math: a defined result for each operation that has none in GLSL. Integers follow WGSL and
// floats follow C. passes/guard/guard.c puts these in the place of the plain operations.

// The vector overloads of a scalar routine, from arguments A2, A3 and A4 to results R2, R3 and R4.
#define VECTORS_1(R, f, A)                           \
    R##2 f(A##2 a) { return R##2(f(a.x), f(a.y)); }  \
    R##3 f(A##3 a) { return R##3(f(a.xy), f(a.z)); } \
    R##4 f(A##4 a) { return R##4(f(a.xy), f(a.zw)); }
#define VECTORS_2(V, f)                                                 \
    V##2 f(V##2 a, V##2 b) { return V##2(f(a.x, b.x), f(a.y, b.y)); }   \
    V##3 f(V##3 a, V##3 b) { return V##3(f(a.xy, b.xy), f(a.z, b.z)); } \
    V##4 f(V##4 a, V##4 b) { return V##4(f(a.xy, b.xy), f(a.zw, b.zw)); }

#define INFINITY (1.0 / 0.0)
#define NAN (0.0 / 0.0)
#define HAS_SIGN(x) (x < 0.0 || (x == 0.0 && 1.0 / x < 0.0))

// Division. Dividing by 1 instead of 0 gives x / 0 == x and x % 0 == 0. Dividing by 1 instead of
// -1 cannot overflow and leaves the same remainder, so only a signed quotient needs more.

int fk_safe_divisor(int b) { return b == 0 || b == -1 ? 1 : b; }
uint fk_safe_divisor(uint b) { return b == 0u ? 1u : b; }
VECTORS_1(ivec, fk_safe_divisor, ivec)
VECTORS_1(uvec, fk_safe_divisor, uvec)

int fk_safe_divide(int a, int b) { return b == -1 ? -a : a / fk_safe_divisor(b); }
VECTORS_2(ivec, fk_safe_divide)

#define DIVIDE_ASSIGN(T) \
    T fk_safe_divide_assign(inout T a, T b) { return a = fk_safe_divide(a, b); }
DIVIDE_ASSIGN(int)
DIVIDE_ASSIGN(ivec2)
DIVIDE_ASSIGN(ivec3)
DIVIDE_ASSIGN(ivec4)

// Conversions saturate, and take NaN to 0.

int fk_safe_int(float x) {
    if (x != x) return 0;
    return x >= 2147483648.0 ? 2147483647 : x <= -2147483648.0 ? -2147483647 - 1 : int(x);
}

uint fk_safe_uint(float x) {
    if (x != x) return 0u;
    return x >= 4294967296.0 ? 4294967295u : x <= 0.0 ? 0u : uint(x);
}

VECTORS_1(ivec, fk_safe_int, vec)
VECTORS_1(uvec, fk_safe_uint, vec)

// Built-ins outside their domain. Each is named fk_safe_ and then the built-in's name.

#define LOGARITHM(log)                                             \
    float fk_safe_##log(float x) {                                 \
        if (x < 0.0 || x != x) return NAN;                         \
        return x == 0.0 ? -INFINITY : isinf(x) ? x : log(x); \
    }
LOGARITHM(log)
LOGARITHM(log2)

float fk_safe_sqrt(float x) { return x < 0.0 ? NAN : x == 0.0 || isinf(x) ? x : sqrt(x); }

float fk_safe_inversesqrt(float x) {
    return x < 0.0 ? NAN : x == 0.0 || isinf(x) ? 1.0 / x : inversesqrt(x);
}

float fk_safe_asin(float x) { return abs(x) > 1.0 || x != x ? NAN : asin(x); }
float fk_safe_acos(float x) { return abs(x) > 1.0 || x != x ? NAN : acos(x); }

float fk_safe_atan(float y, float x) {
    if (x != 0.0 || y != 0.0) return atan(y, x);
    return !HAS_SIGN(x) ? y : HAS_SIGN(y) ? -3.14159265 : 3.14159265;
}

VECTORS_1(vec, fk_safe_log, vec)
VECTORS_1(vec, fk_safe_log2, vec)
VECTORS_1(vec, fk_safe_sqrt, vec)
VECTORS_1(vec, fk_safe_inversesqrt, vec)
VECTORS_1(vec, fk_safe_asin, vec)
VECTORS_1(vec, fk_safe_acos, vec)
VECTORS_2(vec, fk_safe_atan)

// For texelFetch, which adds the offset itself.

ivec2 fk_safe_texel(ivec2 at, ivec2 offset, ivec2 size) {
    return clamp(at, -offset, size - 1 - offset);
}

// Loops with no known bound share a budget of iterations, which each element is given anew.

int fk_budget = 0;
int fk_budget_spent = 0;

void fk_safe_grant(int iterations) {
    fk_budget = iterations;
    fk_budget_spent = 0;
}

bool fk_safe_spend() {
    if (fk_budget_spent >= fk_budget) return false;
    fk_budget_spent++;
    return true;
}

// Under max_operations, an element is given so many, and pays for each trip of a long loop.

int fk_work_left = 0;

void fk_grant_work(int operations) { fk_work_left = operations; }

bool fk_spend_work(int operations) {
    fk_work_left = max(fk_work_left - operations, -1);
    return fk_work_left >= 0;
}
