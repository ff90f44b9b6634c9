// MaxPool's Indices, from row-major offsets in its input. A window of padding alone gives -1.
int process() {
    int rest = Offset(), index = 0;
    @unroll for (int axis = RANK - 1; axis >= 0; axis--) {
        index += rest % INPUT_DIM(axis) * INDEX_STRIDE(axis);
        rest /= INPUT_DIM(axis);
    }
    return rest == 0 ? index : -1;
}
