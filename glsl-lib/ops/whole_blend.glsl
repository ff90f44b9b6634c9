// Prepares a blend of integers for the Cast back to them, which truncates. Weights add up to 1 only
// roughly, and a blend of equal elements must not fall just short of them.
float process() {
    float blend = X(), nearest = roundEven(blend);
    return TRUNCATES == 1 && abs(blend - nearest) > 1e-6 * abs(nearest) ? blend : nearest;
}
