// Running sums along AXIS within blocks of BLOCK elements. Carry, if there are several blocks,
// holds the sum of all that come before each.
T process(int idx[RANK]) {
    int own = idx[AXIS], block = own / BLOCK;
    T sum = T(0);
#ifdef T_Carry
    idx[AXIS] = block;
    sum = Carry(idx);
#endif
    for (int k = 0; k < BLOCK; k++) {
        int at = block * BLOCK + (REVERSE == 1 ? BLOCK - 1 - k : k);
        int distance = REVERSE == 1 ? at - own : own - at;
        idx[AXIS] = at;
        if (distance >= EXCLUSIVE && at < dim_X(AXIS)) sum += X(idx);
    }
    return sum;
}
