// Makes an integer of each wide total in Totals, which is [elements, 4]. FINISH names how.
@include "integers.glsl"
@include "wide.glsl"

int total(Wide w) { return unwrapped(low_bits(w), estimate(w)); }

// What is left of `w` when a * b is taken away.
float rest(Wide w, Wide a, Wide b) { return estimate(add(w, -product(a, b))); }

// Toward zero. A guess is corrected to the nearest integer, which may be one too far out.
int mean(Wide w) {
    Wide quotient = wide(nearest(estimate(w) / float(COUNT)));
    quotient = add(quotient, wide(nearest(rest(w, quotient, wide(COUNT)) / float(COUNT))));
    float side = sign(estimate(w));
    if (side * rest(w, quotient, wide(COUNT)) < 0.0) quotient.x -= side;
    return low_bits(quotient);
}

// Likewise, with a step of Newton's.
int root(Wide w) {
    float guess = nearest(min(sqrt(estimate(w)), LARGEST_FACTOR));
    float correction = nearest(rest(w, wide(guess), wide(guess)) / max(2.0 * guess, 1.0));
    Wide result = saturated(add(wide(guess), wide(correction)));
    if (rest(w, result, result) < 0.0) result.x -= 1.0;
    return total(result);
}

int plain_logarithm(Wide w) { return truncated(logarithm(estimate(w))); }

int process(int idx[1]) { return FINISH(Totals()); }
