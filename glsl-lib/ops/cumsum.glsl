// Running sums along AXIS within parts of PART elements. Carry, if there are several parts,
// holds the sum of all that come before each.
@include "integers.glsl"

T process(int idx[RANK]) {
    int own = idx[AXIS], part = own / PART;
    T sum = T(0);
#ifdef T_Carry
    idx[AXIS] = part;
    sum = Carry(idx);
#endif
    for (int k = 0; k < PART; k++) {
        int at = part * PART + (REVERSE == 1 ? PART - 1 - k : k);
        int distance = REVERSE == 1 ? at - own : own - at;
        idx[AXIS] = at;
        if (distance >= EXCLUSIVE && at < dim_X(AXIS)) sum += X(idx);
    }
#ifdef INT_BITS
    // The sums that it builds on may have wrapped, but then an earlier one has left the range in a
    // single step. So each element looks only at the step that led to it.
    idx[AXIS] = REVERSE == 1 ? own + EXCLUSIVE : own - EXCLUSIVE;
    int last = X_zero(idx);
    sum = unwrapped(sum, float(sum - last) + float(last));
#endif
    return sum;
}
