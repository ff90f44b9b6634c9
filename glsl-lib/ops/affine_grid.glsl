// Theta times the coordinates of each pixel, which go from -1 to 1, with the innermost axis first.
#define AXES (RANK - 2)

float coordinate(int index, int size) {
    int span = ALIGN_CORNERS ? size - 1 : size;
    return span == 0 ? 1.0 : float(2 * index + 1 - size) / float(span);
}

float process(int idx[RANK]) {
    int row = idx[RANK - 1];
    float sum = 0.0;
    @unroll for (int column = 0; column < AXES; column++)
        sum += Theta(idx[0], row, column) * coordinate(idx[AXES - column], dim_out(AXES - column));
    return sum + Theta(idx[0], row, AXES);
}
