// Combines the rows of Parts, which another kernel on nest.glsl has written.
@include "nest.glsl"

int element;

void begin(int idx[RESULT_RANK]) {
    @unroll for (int axis = 0; axis < RESULT_RANK; axis++)
        element = element * RESULT_DIM(axis) + idx[axis];
}

#if WIDTH > 1
Operand operand(int counter[1]) {
    Operand part;
    @unroll for (int i = 0; i < WIDTH; i++) part[i] = Parts(counter[0], element, i);
    return part;
}
#else
T operand(int counter[1]) { return Parts(counter[0], element); }
#endif
