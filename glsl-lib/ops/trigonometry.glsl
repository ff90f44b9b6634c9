// Sin, Cos and Tan: OP names one. Drivers take whole turns out of an angle with too short a value
// of pi, so that a large angle gives nonsense. Here it is multiplied by as many digits of 2 / pi as
// matter, as in the method of Payne and Hanek. The digits are whole floats to the base 4096, each
// within half the base of zero, so every product and every sum of three is exact.
@include "math.glsl"

const float BASE = 4096.0;
const int WINDOW = 8; // The digits that matter to one angle.
const int DIGITS = WINDOW + 10; // The largest float moves the window by ten.

struct Angle {
    float quadrant; // From 0 to 3.
    float rest;     // Within pi / 4 of zero.
};

// Splits off a whole number's lowest digit.
float take_digit(inout float number) {
    float higher = floor(number * (1.0 / BASE) + 0.5), digit = number - BASE * higher;
    number = higher;
    return digit;
}

// For a size of at least 0.5.
Angle reduced(float size) {
    float factor[DIGITS] = float[](0.0, 0.0, 1.0, -1488.0, -1661.0, 1765.0, -444.0, 339.0, -1540.0,
        629.0, 2002.0, -173.0, 1246.0, -1010.0, -1181.0, -1702.0, -1732.0, 1081.0);
    // The digits that a large size leaves behind would only add whole turns. An ordinary size makes
    // no trip, and the bound is high only so that drivers do not unroll the loop.
    for (int trip = 0; trip < 64; trip++) {
        if (!(size >= 0.5 * BASE)) break;
        size *= 1.0 / BASE;
        @unroll for (int i = 1; i < DIGITS; i++) factor[i - 1] = factor[i];
    }
    float high = size * (BASE * BASE), low = take_digit(high), middle = take_digit(high);

    float column = 0.0, fraction = 0.0;
    @unroll for (int i = WINDOW - 1; i >= 2; i--) {
        column += high * factor[i] + middle * factor[i - 1] + low * factor[i - 2];
        if (i > 2) fraction = (fraction + take_digit(column)) * (1.0 / BASE);
    }
    return Angle(4.0 * fract(0.25 * column), 0.5 * PI * fraction);
}

// The sine and the cosine, by Taylor's series. Each is accurate near its zeros too.
vec2 on_circle(float x) {
    Angle angle = abs(x) < 0.25 * PI ? Angle(0.0, abs(x)) : reduced(abs(x));
    float square = angle.rest * angle.rest;
    vec2 point = vec2(1.0);
    @unroll for (int k = 8; k > 0; k -= 2)
        point = 1.0 - square * vec2(1.0 / float(k * (k + 1)), 1.0 / float(k * (k - 1))) * point;
    point.x *= angle.rest;
    if (angle.quadrant == 1.0 || angle.quadrant == 3.0) point = vec2(point.y, -point.x);
    if (angle.quadrant >= 2.0) point = -point;
    return is_finite(x) ? vec2(signed_like(x, point.x), point.y) : vec2(NAN);
}

float Sin(float x) { return on_circle(x).x; }
float Cos(float x) { return on_circle(x).y; }

float Tan(float x) {
    vec2 point = on_circle(x);
    return point.x / point.y;
}

float process() { return OP(X()); }
