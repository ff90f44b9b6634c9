// Converts each element of X with its scale and its zero point. SCALE and ZERO_POINT each stand for
// the uniform here, or for a read of an input at AT.
uniform float scale;
uniform int zero_point;

T convert(T_X x, float factor, int zero);

#ifdef BLOCK_SIZE
#define AT idx
T process(int idx[RANK]) {
    idx[AXIS] /= BLOCK_SIZE;
    return convert(X(), float(SCALE), ZERO_POINT);
}
#else
#define AT
T process() { return convert(X(), float(SCALE), ZERO_POINT); }
#endif
