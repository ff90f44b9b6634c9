// Integers of 88 bits, for totals that may pass beyond 32 on their way. One is four digits to the
// base 2^22, the lowest first, each within half the base of zero. The digits are floats, which
// hold them exactly on every target.
#define Wide vec4

const float BASE = 4194304.0;
const float HALF_DIGIT = 2048.0; // The square root of the base.

float nearest(float x) { return floor(x + 0.5); }

// Brings whole digits of any size into their range.
Wide carried(Wide w) {
    @unroll for (int i = 0; i < 3; i++) {
        float carry = nearest(w[i] * (1.0 / BASE));
        w[i] -= carry * BASE;
        w[i + 1] += carry;
    }
    return w;
}

Wide wide(float whole) { return carried(Wide(whole, 0, 0, 0)); }

Wide wide(int number) {
    int high = number / int(BASE);
    return carried(Wide(number - high * int(BASE), high, 0, 0));
}

// Rounded, but with the right sign, and zero only for zero.
float estimate(Wide w) { return w.x + BASE * (w.y + BASE * (w.z + BASE * w.w)); }

int low_bits(Wide w) { return int(w.x) + int(BASE) * int(w.y); }

Wide add(Wide a, Wide b) { return carried(a + b); }

vec3 half_digits(Wide w) {
    float middle = nearest(w.x * (1.0 / HALF_DIGIT));
    return vec3(w.x - middle * HALF_DIGIT, middle, w.y);
}

// Of factors below 2^32.
Wide product(Wide left, Wide right) {
    vec3 a = half_digits(left), b = half_digits(right);
    vec2 odd = vec2(dot(a.xy, b.yx), dot(a.yz, b.zy));
    vec2 high = floor(odd * (1.0 / HALF_DIGIT)), low = (odd - high * HALF_DIGIT) * HALF_DIGIT;
    return carried(Wide(a.x * b.x + low.x, dot(a, b.zyx) + low.y + high.x, a.z * b.z + high.y, 0));
}

// Small enough for a factor. What it cuts down is still too large for an int.
const float LARGEST_FACTOR = 4e9;
Wide saturated(Wide w) {
    return abs(estimate(w)) > LARGEST_FACTOR ? wide(LARGEST_FACTOR) : w;
}

// A product that has grown too large can come back only through a zero.
Wide multiply(Wide a, Wide b) { return product(saturated(a), saturated(b)); }
