// Division that rounds as IEEE 754 does. A driver's is off by a few units in the last place, which
// takes a quotient off a tie. So what that leaves of the dividend is found exactly, from products
// of 12-bit halves as Dekker has them, and its quotient is added.

uniform float lowest; // Minus infinity, which the driver cannot know.

// The driver may not rearrange the arithmetic on one side of this with that on the other.
float kept(float x) { return max(x, lowest); }

vec2 halves(float x) {
    float grown = kept(4097.0 * x), high = kept(grown - kept(grown - x));
    return vec2(high, x - high);
}

// x - a * b, where `a` has at most 12 bits and `b` is in halves.
float less_product(float x, float a, vec2 b) { return kept(kept(kept(x) - a * b.x) - a * b.y); }

// x / divisor - estimate
float shortfall(float x, float divisor, float estimate) {
    vec2 a = halves(estimate), b = halves(kept(divisor));
    return less_product(less_product(x, a.x, b), a.y, b) / divisor;
}

// The halves of a huge number overflow, and then the estimate stands.
float quotient(float x, float divisor) {
    float estimate = x / divisor, rest = shortfall(x, divisor, kept(estimate));
    return abs(rest) < 1e-5 * abs(estimate) ? kept(estimate) + rest : estimate;
}

// For less work, a number that rounds to the same whole one as the quotient, if that is within 512.
float small_quotient(float x, float divisor) {
    float estimate = x / divisor, tie = kept(floor(clamp(estimate, -512.0, 512.0)) + 0.5);
    float rest = less_product(x, tie, halves(kept(divisor))) / divisor;
    return abs(rest) < 1.0 ? tie + rest : estimate;
}
