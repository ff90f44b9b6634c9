// Filters along AXIS with any number of taps. For each output index, FIRSTS has the first tap's
// index, and WEIGHTS a row.
@include "nest.glsl"

int at[RESULT_RANK], row, first;

void begin(int idx[RESULT_RANK]) {
    at = idx;
    row = idx[AXIS];
    first = FIRSTS(row);
}

// An infinity that has no weight must not turn the sum into a NaN.
float operand(int counter[1]) {
    at[AXIS] = clamp(first + counter[0], 0, dim_X(AXIS) - 1);
    float weight = WEIGHTS(row, counter[0]), x = X(at);
    return weight == 0.0 ? 0.0 : weight * x;
}
