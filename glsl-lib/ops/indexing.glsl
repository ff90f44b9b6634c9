// Bringing an index into an axis.

// A negative index counts from the end, and one out of range means the nearer end.
int resolved(int index, int size) { return clamp(index < 0 ? index + size : index, 0, size - 1); }

// Mirrored about the first and the last element, as often as it takes: ... 2 1 [0 1 2] 1 0 ...
@inline int mirrored(int index, int size) {
    int period = max(2 * size - 2, 1);
    int phase = abs(index) % period;
    return min(phase, period - phase);
}
