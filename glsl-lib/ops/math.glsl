// Arithmetic as IEEE 754 and NumPy have it, where GLSL leaves the result open.

const float INF = 1.0 / 0.0;
const float NAN = 0.0 / 0.0;

// A pass makes this the built-in, where there is one. Drivers fold other spellings away.
bool is_nan(float x) { return x != x; }

// The built-in min and max may drop a NaN.
float maximum(float a, float b) { return is_nan(a) ? a : is_nan(b) ? b : max(a, b); }
float minimum(float a, float b) { return is_nan(a) ? a : is_nan(b) ? b : min(a, b); }
int maximum(int a, int b) { return max(a, b); }
int minimum(int a, int b) { return min(a, b); }

const float PI = 3.14159265;
const float LN_2 = 0.69314718;

bool is_finite(float x) { return !(isinf(x) || is_nan(x)); }

// `size` with the sign of x. A zero or a NaN stays as it is.
float signed_like(float x, float size) { return x < 0.0 ? -size : x > 0.0 ? size : x; }

// Drivers promise the built-in functions little accuracy, least of all near a zero of the result,
// and nothing outside their domain. The series below are Taylor's.

float exponential(float x) { return is_nan(x) ? x : x > 88.72284 ? INF : exp(max(x, -104.0)); }

float expm1(float x) {
    float series = 1.0;
    @unroll for (int k = 8; k > 1; k--) series = 1.0 + series * x * (1.0 / float(k));
    return abs(x) < 0.5 ? x * series : exponential(x) - 1.0;
}

// The sum of q^k / (2k + 1), which atan and atanh share. For |q| up to 0.18.
float odd_series(float q) {
    float sum = 0.0;
    @unroll for (int k = 8; k >= 0; k--) sum = 1.0 / float(2 * k + 1) + q * sum;
    return sum;
}

// 2 atanh(s), for |s| up to 0.4.
float log_ratio(float s) { return 2.0 * s * odd_series(s * s); }

float logarithm(float x) {
    if (x > 0.5 && x < 2.0) return log_ratio((x - 1.0) / (x + 1.0));
    return x == 0.0 ? -INF : x < 0.0 ? NAN : is_finite(x) ? log(x) : x;
}

float log1p(float x) { return abs(x) < 0.5 ? log_ratio(x / (2.0 + x)) : logarithm(1.0 + x); }

float square_root(float x) { return x < 0.0 ? NAN : sqrt(x); }

// The angle of the point (x, y), both of which are at least 0.
float angle(float y, float x) {
    float t = min(x, y) / max(x, y);
    bool is_steep = t > 0.41421356;
    float s = is_steep ? (t - 1.0) / (t + 1.0) : t;
    float to_nearer_axis = s * odd_series(-s * s) + (is_steep ? 0.25 * PI : 0.0);
    return y > x ? 0.5 * PI - to_nearer_axis : to_nearer_axis;
}

// Toward zero. Beyond the range it saturates, and NaN gives 0.
int to_int(float x) {
    if (is_nan(x)) return 0;
    return x >= 2147483648.0 ? 2147483647 : x <= -2147483648.0 ? -2147483647 - 1 : int(x);
}
