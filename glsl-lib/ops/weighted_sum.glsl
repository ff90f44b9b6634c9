// alpha * A + beta * B, where B may be left out.
uniform T alpha, beta;

T process() {
#ifdef T_B
    return alpha * A() + beta * B();
#else
    return alpha * A();
#endif
}
