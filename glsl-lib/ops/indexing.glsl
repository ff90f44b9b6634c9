// Bringing an index into an axis.

// The planner has checked indices that are constant.
#ifdef EXPECTS_INDICES
#define expect_index fk_expect_index
#else
#define expect_index(index, least, most)
#endif

// A negative index counts from the end. One out of range is a fault, but must still be read.
int resolved(int index, int size) {
    expect_index(index, -size, size - 1);
    return clamp(index < 0 ? index + size : index, 0, size - 1);
}

// Mirrored about the first and the last element, as often as it takes: ... 2 1 [0 1 2] 1 0 ...
@inline int mirrored(int index, int size) {
    int period = max(2 * size - 2, 1);
    int phase = abs(index) % period;
    return min(phase, period - phase);
}
