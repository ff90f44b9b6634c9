// Combines many steps into each element of a result, in their order. The including kernel supplies
// `begin` and `operand`, and src/ops/reduce/parts.c the numbers.
//
// The steps lie in a nest of LOOP_RANK loops, which is walked as an odometer turns, so that a walk
// can start anywhere. With PARTS above 1, the output is [PARTS, elements of the result]. With WIDTH
// above 1 it always is, and has a third axis for the components of an Operand.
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

Operand total_from(int counter[LOOP_RANK], int left) {
    Operand total = identity;
    for (int run = 0; run < RUNS; run++) {
        Operand subtotal = identity;
        for (int k = 0; k < RUN_LENGTH; k++) {
            if (PARTS * RUNS * RUN_LENGTH == STEP_COUNT || left > 0)
                subtotal = COMBINE(subtotal, operand(counter));
            advance(counter);
            left--;
        }
        total = COMBINE(total, subtotal);
    }
    return total;
}

#if PARTS == 1 && WIDTH == 1
T process(int idx[RANK]) {
    int counter[LOOP_RANK];
    begin(idx);
    return total_from(counter, STEP_COUNT);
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

    int counter[LOOP_RANK], first = idx[0] * RUNS * RUN_LENGTH, left = STEP_COUNT - first;
    @unroll for (int axis = LOOP_RANK - 1; axis >= 0; axis--)
        counter[axis] = take_digit(first, max(TRIPS(axis), 1));
#if WIDTH > 1
    return total_from(counter, left)[idx[2]];
#else
    return total_from(counter, left);
#endif
}
#endif
