// Combines many steps into each element of a result. The steps lie in a nest of LOOP_RANK loops. The
// including kernel supplies `begin` and `operand`, and src/ops/reduce/nest.c the numbers.
@include "combine.glsl"

// Called first, with the position in the result.
void begin(int idx[RESULT_RANK]);
Operand operand(int counter[LOOP_RANK]);

int take_digit(inout int number, int base) {
    int digit = number % base;
    number /= base;
    return digit;
}

// It ranges over the steps, and then over the result's axes or the list of its elements.
@reduce(COMBINATION, 0)
Operand process(int idx[RANK]) {
#if STEP_COUNT == 0
    return identity;
#else
    int position[RESULT_RANK], counter[LOOP_RANK], number = idx[0];
    @unroll for (int axis = RESULT_RANK - 1; axis >= 0; axis--) {
#if IS_LIST
        position[axis] = take_digit(idx[1], RESULT_DIM(axis));
#else
        position[axis] = RESULT_DIM(axis) == 1 ? 0 : idx[min(axis + 1, RANK - 1)];
#endif
    }
    @unroll for (int axis = LOOP_RANK - 1; axis > OUTERMOST; axis--)
        if (TRIPS(axis) > 1) counter[axis] = take_digit(number, TRIPS(axis));
    counter[OUTERMOST] = number;
    begin(position);
    return operand(counter);
#endif
}
