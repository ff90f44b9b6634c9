uniform T start;
uniform T delta;

T process(int idx[1]) { return start + T(idx[0]) * delta; }
