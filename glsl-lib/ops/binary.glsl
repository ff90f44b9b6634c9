// The element-wise operators of two inputs, which broadcast. OP names the function.
@include "integers.glsl"

#define FOR_NUMBERS(Result, name, value)            \
    Result(int) name(int a, int b) { return value; } \
    Result(float) name(float a, float b) { return value; }
#define SAME(Type) Type
#define TRUTH(Type) bool

#define ARITHMETIC(name, op)                                                  \
    int name(int a, int b) { return unwrapped(a op b, float(a) op float(b)); } \
    float name(float a, float b) { return a op b; }

ARITHMETIC(Add, +)
ARITHMETIC(Sub, -)
ARITHMETIC(Mul, *)
FOR_NUMBERS(SAME, Max, maximum(a, b))
FOR_NUMBERS(SAME, Min, minimum(a, b))
FOR_NUMBERS(TRUTH, Equal, a == b)
FOR_NUMBERS(TRUTH, Less, a < b)
FOR_NUMBERS(TRUTH, Greater, a > b)
FOR_NUMBERS(TRUTH, LessOrEqual, a <= b)
FOR_NUMBERS(TRUTH, GreaterOrEqual, a >= b)

bool And(int a, int b) { return a != 0 && b != 0; }
bool Or(int a, int b) { return a != 0 || b != 0; }
bool Xor(int a, int b) { return a != 0 ^^ b != 0; }

int PRelu(int x, int slope) { return Mul(x < 0 ? slope : 1, x); }
float PRelu(float x, float slope) { return x < 0.0 ? slope * x : x; }

// Division. A driver may trap on 0, and on -1 where it overflows, even in a branch that is not
// taken. So those two multiply instead.

int quotient(int a, int b) {
#ifdef EXPECTS_DIVISOR
    fk_expect_divisor(b);
#endif
    bool is_apart = b == 0 || b == -1;
    return a / (is_apart ? 1 : b) * (is_apart ? b : 1);
}

float Div(float a, float b) { return a / b; }
int Div(int a, int b) { return unwrapped(quotient(a, b), b == 0 ? 0.0 : float(a) / float(b)); }

// The remainder with the sign of a.
int Fmod(int a, int b) {
    int rest = a - b * quotient(a, b);
    return b == 0 ? 0 : rest;
}

// The remainder with the sign of b.
int Mod(int a, int b) {
    int rest = Fmod(a, b);
    return rest != 0 && (rest < 0 ^^ b < 0) ? rest + b : rest;
}

// By long division, in which every step is exact; a - b * trunc(a / b) is not.
float Fmod(float a, float b) {
    const int EXPONENTS = 280;
    if (!is_finite(a) || is_nan(b) || b == 0.0) return NAN;
    float rest = abs(a), part = abs(b);
    int doublings = 0;
    for (int i = 0; i < EXPONENTS; i++) {
        if (part > 0.5 * rest) break;
        part *= 2.0;
        doublings++;
    }
    for (int i = 0; i <= EXPONENTS; i++) {
        if (i > doublings) break;
        if (rest >= part) rest -= part;
        part *= 0.5;
    }
    return signed_like(a, rest);
}

// Powers. Whole exponents go by squaring, which is exact wherever the result can be.

#define BY_SQUARING(Type, bits)                          \
    Type by_squaring(Type base, int exponent) {          \
        Type product = Type(1);                          \
        for (int bit = 0; bit < bits; bit++) {           \
            if (exponent % 2 == 1) product *= base;      \
            base *= base;                                \
            exponent /= 2;                               \
        }                                                \
        return product;                                  \
    }
BY_SQUARING(float, 6)
BY_SQUARING(int, 31)

// For a base of at least 0. The root of a square must not come out just short.
float power(float base, float y) {
    if (y == 0.0 || base == 1.0) return 1.0;
    if (abs(y) < 64.0 && y == floor(y)) return by_squaring(y < 0.0 ? 1.0 / base : base, int(abs(y)));
    if (y == 0.5) return sqrt(base);
    return exponential(y * logarithm(base));
}

float with_parity(float x, float size, bool is_odd) {
    return is_odd && (x < 0.0 || (x == 0.0 && 1.0 / x < 0.0)) ? -size : size;
}

float Pow(float x, int y) { return with_parity(x, power(abs(x), float(y)), y % 2 != 0); }

float Pow(float x, float y) {
    if (x < 0.0 && is_finite(x) && y != floor(y)) return NAN;
    return with_parity(x, power(abs(x), y), fract(0.5 * y) == 0.5);
}

// A negative power of zero divides by it.
int Pow(int x, int y) {
    fk_expect_divisor(y < 0 ? x : 1);
    if (y >= 0) return unwrapped(by_squaring(x, y), Pow(float(x), y));
    return x == 1 || x == -1 ? (y % 2 == 0 ? 1 : x) : 0;
}

// The square root of a square must not come out just short, and be truncated.
int Pow(int x, float y) {
    if (y == floor(y) && abs(y) < 64.0) return Pow(x, int(y));
    float result = Pow(float(x), y);
    return truncated(abs(result - roundEven(result)) <= 1e-6 * result ? roundEven(result) : result);
}

T process() { return T(OP(A(), B())); }
