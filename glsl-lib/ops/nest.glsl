// Combines many terms into each element of a result. The including kernel supplies `begin` and
// `term`, and src/ops/fold.c the numbers.
//
// The terms lie in a nest of LOOP_RANK loops, which is walked as an odometer turns, so that a walk
// can start anywhere. With PARTS above 1, the output is [PARTS, elements of the result], and each
// row takes its share of the terms. With IS_WIDE it always is, and has a third axis for the digits.
@include "combine.glsl"

// Called once, with the position in the result.
void begin(int idx[RESULT_RANK]);
Operand operand(int counter[LOOP_RANK]);

void advance(inout int counter[LOOP_RANK]) {
    int carry = 1;
    @unroll for (int axis = LOOP_RANK - 1; axis > OUTERMOST; axis--) {
        if (TRIPS(axis) > 1) {
            counter[axis] += carry;
            carry = int(counter[axis] == TRIPS(axis));
            counter[axis] -= carry * TRIPS(axis);
        }
    }
    counter[OUTERMOST] += carry;
}

// Summing in short runs keeps the rounding error small.
Operand fold(int counter[LOOP_RANK], int left) {
    Operand total = NOTHING;
    for (int run = 0; run < RUNS; run++) {
        Operand subtotal = NOTHING;
        for (int k = 0; k < RUN_LENGTH; k++) {
            if (PARTS * RUNS * RUN_LENGTH == TERMS || left > 0)
                subtotal = COMBINE(subtotal, operand(counter));
            advance(counter);
            left--;
        }
        total = COMBINE(total, subtotal);
    }
    return total;
}

#if PARTS == 1 && !defined(IS_WIDE)
T process(int idx[RANK]) {
    int counter[LOOP_RANK];
    begin(idx);
    return fold(counter, TERMS);
}
#else
int take_digit(inout int number, int base) {
    int digit = number % base;
    number /= base;
    return digit;
}

T process(int idx[RANK]) {
    int position[RESULT_RANK], element = idx[1];
    @unroll for (int axis = RESULT_RANK - 1; axis >= 0; axis--)
        position[axis] = take_digit(element, RESULT_DIM(axis));
    begin(position);

    int counter[LOOP_RANK], first = idx[0] * RUNS * RUN_LENGTH, left = TERMS - first;
    @unroll for (int axis = LOOP_RANK - 1; axis >= 0; axis--)
        counter[axis] = take_digit(first, max(TRIPS(axis), 1));
#ifdef IS_WIDE
    return fold(counter, left)[idx[2]];
#else
    return fold(counter, left);
#endif
}
#endif
