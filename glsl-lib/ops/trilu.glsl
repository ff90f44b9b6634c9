// Keeps what lies on diagonal K and to one side of it.
T process(int idx[RANK]) {
    int diagonal = idx[RANK - 1] - idx[RANK - 2];
#if UPPER
    return diagonal >= K() ? X() : T(0);
#else
    return diagonal <= K() ? X() : T(0);
#endif
}
