// Running sums along AXIS, or products if it MULTIPLIES; or, given those as Totals, a check that
// they fit.
@include "integers.glsl"

#if MULTIPLIES
#define COMBINATION mul
#define IDENTITY T(1)
#else
#define COMBINATION add
#define IDENTITY T(0)
#endif

T operand(int idx[RANK]) {
#if EXCLUSIVE
    idx[AXIS]--;
    return idx[AXIS] < 0 ? IDENTITY : X_clamp(idx);
#else
    return X();
#endif
}

#ifdef T_Totals
// The totals that one builds on may have wrapped, but then an earlier one has left the range in a
// single step. So each element looks only at the step that led to it.
int process(int idx[RANK]) {
    int last = operand(idx);
#if MULTIPLIES
    idx[AXIS]--;
    return unwrapped(Totals(), float(idx[AXIS] < 0 ? 1 : Totals_clamp(idx)) * float(last));
#else
    return unwrapped(Totals(), float(Totals() - last) + float(last));
#endif
}
#else
@scan(COMBINATION, AXIS) T process(int idx[RANK]) { return operand(idx); }
#endif
