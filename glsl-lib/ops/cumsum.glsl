// Running sums along AXIS; or, given those as Sums, a check that they fit.
@include "integers.glsl"

T addend(int idx[RANK]) {
#if EXCLUSIVE
    idx[AXIS]--;
    return X_zero(idx);
#else
    return X();
#endif
}

#ifdef T_Sums
// The sums that one builds on may have wrapped, but then an earlier one has left the range in a
// single step. So each element looks only at the step that led to it.
int process(int idx[RANK]) {
    int last = addend(idx);
    return unwrapped(Sums(), float(Sums() - last) + float(last));
}
#else
@scan(add, AXIS) T process(int idx[RANK]) { return addend(idx); }
#endif
