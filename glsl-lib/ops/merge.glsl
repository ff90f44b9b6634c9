// Combines the rows of partial results that another fold has left in Parts.
@include "nest.glsl"

int element;

void begin(int idx[RESULT_RANK]) {
    @unroll for (int axis = 0; axis < RESULT_RANK; axis++)
        element = element * RESULT_DIM(axis) + idx[axis];
}

#ifdef IS_WIDE
Wide operand(int counter[1]) {
    Wide part;
    @unroll for (int digit = 0; digit < 4; digit++) part[digit] = Parts(counter[0], element, digit);
    return part;
}
#else
T operand(int counter[1]) { return Parts(counter[0], element); }
#endif
