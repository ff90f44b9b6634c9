// Joins up to eight inputs, none of them empty, along AXIS.

// Reads the element if it lies in this input, and goes on counting from the input's end.
#define TRY(X) \
    if (idx[AXIS] >= 0 && idx[AXIS] < dim_##X(AXIS)) element = X(idx); \
    idx[AXIS] -= dim_##X(AXIS)

T process(int idx[RANK]) {
    T element;
    TRY(X0);
#ifdef T_X1
    TRY(X1);
#endif
#ifdef T_X2
    TRY(X2);
#endif
#ifdef T_X3
    TRY(X3);
#endif
#ifdef T_X4
    TRY(X4);
#endif
#ifdef T_X5
    TRY(X5);
#endif
#ifdef T_X6
    TRY(X6);
#endif
#ifdef T_X7
    TRY(X7);
#endif
    return element;
}
