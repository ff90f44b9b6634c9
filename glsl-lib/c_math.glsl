// Float functions as C has them, special cases included, on every target. Each stands in for the
// built-in that it is named after.

#define VECTORS_1(f)                                    \
    vec2 f(vec2 a) { return vec2(f(a.x), f(a.y)); }     \
    vec3 f(vec3 a) { return vec3(f(a.xy), f(a.z)); }    \
    vec4 f(vec4 a) { return vec4(f(a.xy), f(a.zw)); }
#define VECTORS_2(f)                                                    \
    vec2 f(vec2 a, vec2 b) { return vec2(f(a.x, b.x), f(a.y, b.y)); }   \
    vec3 f(vec3 a, vec3 b) { return vec3(f(a.xy, b.xy), f(a.z, b.z)); } \
    vec4 f(vec4 a, vec4 b) { return vec4(f(a.xy, b.xy), f(a.zw, b.zw)); }

#define INFINITY (1.0 / 0.0)
#define NAN (0.0 / 0.0)
#define LARGEST_FLOAT 3.4028234e38
#define LN_2 0.69314718
#define LOG2_E 1.44269504

// log(1 + x) from -0.3 to 0.5, as the series of 2 atanh(x / (2 + x)).
float fk_log1p_series(float x) {
    float s = x / (2.0 + x);
    float q = s * s;
    return s * (2.0 + q * (2.0 / 3.0 + q * (0.4 + q * (2.0 / 7.0 + q * (2.0 / 9.0)))));
}

// Powers. Where the exponent is a constant, lowering calls only the part that it needs.

// For a whole y below 32 in size. Unlike logarithms, products are exact wherever the result is.
#define NEXT_BIT(bit) power *= power; if (fract(n / (2.0 * bit)) >= 0.5) power *= x;
float fk_pow_by_products(float x, float y) {
    float n = abs(y);
    float power = n >= 16.0 ? x : 1.0;
    NEXT_BIT(8.0) NEXT_BIT(4.0) NEXT_BIT(2.0) NEXT_BIT(1.0)
    return y < 0.0 ? 1.0 / power : power;
}

// For any y but 0, unless x is finite and positive. A large y would magnify the error that drivers'
// logarithms have near 1.
float fk_pow_by_logarithm(float x, float y) {
    float size = abs(x);
    bool is_delicate = abs(y) >= 32.0 && abs(size - 1.0) < 0.3;
    float power = exp2(y * (is_delicate ? LOG2_E * fk_log1p_series(size - 1.0) : log2(size)));
    if (size == 0.0 || size > LARGEST_FLOAT) power = (size > 1.0) == (y > 0.0) ? INFINITY : 0.0;
    if (size == 1.0 && abs(y) > LARGEST_FLOAT) power = 1.0;

    bool is_whole = floor(y) == y;
    bool is_odd = is_whole && floor(0.5 * y) != 0.5 * y;
    // The reciprocal has the sign of a zero.
    if (is_odd && min(x, 1.0 / x) < 0.0) power = -power;
    bool is_complex = !is_whole && x < 0.0 && size <= LARGEST_FLOAT;
    return x == 1.0 ? 1.0 : is_complex || x != x || y != y ? NAN : power;
}

float fk_pow(float x, float y) {
    return abs(y) < 32.0 && floor(y) == y ? fk_pow_by_products(x, y) : fk_pow_by_logarithm(x, y);
}

VECTORS_2(fk_pow_by_products)
VECTORS_2(fk_pow_by_logarithm)
VECTORS_2(fk_pow)

// Hyperbolic functions. The textbook formulas cancel near zero and overflow early, so small
// arguments take a series and large ones a limit.

// Zeros and NaN come through from x.
float fk_signed_as(float size, float x) { return x < 0.0 ? -size : x > 0.0 ? size : x; }

// exp(|x|) / 2, which is finite for as long as sinh and cosh are.
float fk_half_exp(float x) { return exp2(abs(x) * LOG2_E - 1.0); }

// log(1 + x) for x >= 0.
float fk_log1p(float x) { return x < 0.5 ? fk_log1p_series(x) : log(1.0 + x); }

float fk_sinh(float x) {
    float q = x * x;
    float series = x * (1.0 + q * (1.0 / 6.0 + q * (1.0 / 120.0 + q * (1.0 / 5040.0))));
    float h = fk_half_exp(x);
    return q < 0.25 ? series : fk_signed_as(h - 0.25 / h, x);
}

float fk_cosh(float x) {
    float h = fk_half_exp(x);
    return x != x ? x : h + 0.25 / h;
}

float fk_tanh(float x) {
    float q = x * x;
    float fraction = x * (945.0 + q * (105.0 + q)) / (945.0 + q * (420.0 + q * 15.0));
    float size = 1.0 - 2.0 / (exp2(min(abs(x), 20.0) * (2.0 * LOG2_E)) + 1.0);
    return q < 0.5 ? fraction : fk_signed_as(size, x);
}

float fk_asinh(float x) {
    float a = abs(x);
    float size = a > 4096.0 ? log(a) + LN_2 : fk_log1p(a + a * a / (1.0 + sqrt(1.0 + a * a)));
    return a < 1e-4 || a > LARGEST_FLOAT ? x : fk_signed_as(size, x);
}

float fk_acosh(float x) {
    float t = x - 1.0;
    float size = x > 4096.0 ? log(x) + LN_2 : fk_log1p(t + sqrt(t) * sqrt(x + 1.0));
    return x < 1.0 ? NAN : x <= LARGEST_FLOAT ? size : x;
}

float fk_atanh(float x) {
    float a = abs(x);
    float size = a < 1.0 ? 0.5 * fk_log1p(2.0 * a / (1.0 - a)) : INFINITY;
    return a > 1.0 ? NAN : fk_signed_as(size, x);
}

VECTORS_1(fk_sinh)
VECTORS_1(fk_cosh)
VECTORS_1(fk_tanh)
VECTORS_1(fk_asinh)
VECTORS_1(fk_acosh)
VECTORS_1(fk_atanh)
