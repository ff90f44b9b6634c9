// The element-wise operators of one input. OP names the function, and each attribute is the
// parameter of the same name.
@include "integers.glsl"

uniform float alpha, beta, gamma, bias, lambd, detect_negative, detect_positive;

int Abs(int x) { return unwrapped(abs(x), abs(float(x))); }
float Abs(float x) { return abs(x); }
int Neg(int x) { return unwrapped(-x, -float(x)); }
float Neg(float x) { return -x; }
int Sign(int x) { return sign(x); }
float Sign(float x) { return is_nan(x) ? x : sign(x); }
float Ceil(float x) { return ceil(x); }
float Floor(float x) { return floor(x); }
float Round(float x) { return roundEven(x); }
float Reciprocal(float x) { return 1.0 / x; }
float Sqrt(float x) { return square_root(x); }
float Exp(float x) { return exponential(x); }
float Log(float x) { return logarithm(x); }

bool Not(int x) { return x == 0; }
bool IsNaN(float x) { return is_nan(x); }
bool IsInf(float x) { return isinf(x) && (x > 0.0 ? detect_positive : detect_negative) != 0.0; }

// Inverse trigonometry

float Atan(float x) { return signed_like(x, angle(abs(x), 1.0)); }
float Asin(float x) {
    return abs(x) > 1.0 ? NAN : signed_like(x, angle(abs(x), sqrt((1.0 - x) * (1.0 + x))));
}
float Acos(float x) {
    return abs(x) > 1.0 || is_nan(x) ? NAN : 2.0 * angle(sqrt(1.0 - x), sqrt(1.0 + x));
}

// Hyperbolic functions. The textbook formulas cancel near zero and overflow too early.

float half_exp(float x) { return exponential(abs(x) - LN_2); }

float Cosh(float x) { return half_exp(x) + 0.25 / half_exp(x); }
float Sinh(float x) {
    float grown = expm1(abs(x));
    return signed_like(x, abs(x) > 10.0 ? half_exp(x) : 0.5 * (grown + grown / (grown + 1.0)));
}
float Tanh(float x) {
    float shrunk = expm1(-2.0 * abs(x));
    return signed_like(x, -shrunk / (2.0 + shrunk));
}
float Asinh(float x) {
    float a = abs(x);
    return signed_like(x, a > 4096.0 ? logarithm(a) + LN_2
                                     : log1p(a + a * a / (1.0 + sqrt(1.0 + a * a))));
}
float Acosh(float x) {
    float t = x - 1.0;
    return x < 1.0 ? NAN : x > 4096.0 ? logarithm(x) + LN_2 : log1p(t + sqrt(t * (x + 1.0)));
}
float Atanh(float x) {
    float a = abs(x);
    return a > 1.0 ? NAN : signed_like(x, a == 1.0 ? INF : 0.5 * log1p(2.0 * a / (1.0 - a)));
}

// Taylor's series up to 1, and beyond it formula 7.1.26 of Abramowitz and Stegun.
float Erf(float x) {
    float series = 0.0;
    @unroll for (int k = 10; k > 0; k--)
        series = (1.0 / float(2 * k + 1) + series) * x * x * (-1.0 / float(k));
    float t = 1.0 / (1.0 + 0.3275911 * abs(x));
    float tail = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 +
                 t * (-1.453152027 + t * 1.061405429))));
    return abs(x) < 1.0 ? 1.12837917 * x * (1.0 + series)
                        : signed_like(x, 1.0 - tail * exponential(-x * x));
}

// Activations

int Relu(int x) { return max(x, 0); }
float Relu(float x) { return is_nan(x) ? x : max(x, 0.0); }
float LeakyRelu(float x) { return x < 0.0 ? alpha * x : x; }
float ThresholdedRelu(float x) { return x > alpha ? x : 0.0; }
float Shrink(float x) { return x < -lambd ? x + bias : x > lambd ? x - bias : 0.0; }
float Elu(float x) { return x < 0.0 ? alpha * expm1(x) : x; }
float Selu(float x) { return gamma * Elu(x); }
float Celu(float x) { return x < 0.0 ? alpha * expm1(x / alpha) : x; }
float Sigmoid(float x) { return is_nan(x) ? x : 1.0 / (1.0 + exp(-x)); }
float Softplus(float x) { return Relu(x) + log1p(exponential(-abs(x))); }
float Softsign(float x) { return x / (1.0 + abs(x)); }

float Mish(float x) { return x * Tanh(Softplus(x)); }
float Swish(float x) { return x * Sigmoid(alpha * x); }

// Both take the lower tail directly, where 1 + erf and 1 + tanh would cancel. The polynomial is a
// minimax fit, within 2e-7 of the normal distribution's tail in relative terms.
float Gelu(float x) {
    float t = 1.0 / (1.0 + 0.3 * abs(x));
    float tail = exponential(-0.5 * x * x) *
                 t * (0.119629252 + t * (0.120754655 + t * (0.0999092295 + t * (0.128575322 +
                 t * (-0.0537087483 + t * (0.20637985 + t * (-0.157217788 + t * 0.0356781534)))))));
    return x * (x < 0.0 ? tail : 1.0 - tail);
}
float TanhGelu(float x) { return x * Sigmoid(1.59576912 * x * (1.0 + 0.044715 * x * x)); }

// x + amount, toward zero. Floats would round a large x.
int moved(int x, float amount) {
    int whole = truncated(amount), sum = unwrapped(x + whole, float(x) + amount);
    float rest = amount - float(whole);
    return sum - int(sum > 0 && rest < 0.0) + int(sum < 0 && rest > 0.0);
}
int Shrink(int x) {
    bool is_low = float(x) < -lambd, is_high = float(x) > lambd;
    return moved(is_low || is_high ? x : 0, is_low ? bias : is_high ? -bias : 0.0);
}

float saturated(float x) { return is_nan(x) ? x : clamp(x, 0.0, 1.0); }
float HardSigmoid(float x) { return saturated(alpha * x + beta); }
float HardSwish(float x) { return x * saturated((x + 3.0) / 6.0); }

// Cast

float ToFloat(int x) { return float(x); }
int ToInteger(int x) { return x; }
int ToInteger(float x) { return truncated(x); }
bool ToBool(int x) { return x != 0; }
bool ToBool(float x) { return x != 0.0; }

T process() { return T(OP(X())); }
