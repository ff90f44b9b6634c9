// Samples each channel of X at the points of GRID, which go from -1 to 1 across the image.
@include "indexing.glsl"

// In pixels, with the first pixel's centre at 0.
float position_of(float point, int count) {
    float size = float(count);
#if ALIGN_CORNERS
    float low = 0.0, span = size - 1.0;
#else
    float low = -0.5, span = size;
#endif
    float distance = (point + 1.0) * 0.5 * span;
#ifdef REFLECTION
    float phase = mod(abs(distance), max(2.0 * span, 1.0));
    distance = min(phase, 2.0 * span - phase);
#endif
    // Further out than any tap reaches nothing changes, and an int might overflow.
    return clamp(low + distance, -3.0, size + 2.0);
}

// Without ALIGN_CORNERS the mirror is the image's edge: ... 1 0 [0 1 2] 2 1 ...
@inline int reflected(int index, int size) {
#if ALIGN_CORNERS
    return mirrored(index, size);
#else
    int phase = max(index, -1 - index) % (2 * size);
    return min(phase, 2 * size - 1 - phase);
#endif
}

float pixel(int n, int c, int y, int x) {
#if defined(ZEROS)
    return X_zero(n, c, y, x);
#elif defined(BORDER)
    return X_clamp(n, c, y, x);
#else
    return X(n, c, reflected(y, dim_X(2)), reflected(x, dim_X(3)));
#endif
}

#ifdef BICUBIC
#define REACH 2
// Keys' cubic convolution, with a = -0.75.
float weight_at(float d) {
    return d <= 1.0 ? (d - 1.0) * ((1.25 * d - 1.0) * d - 1.0)
                    : -0.75 * (d - 1.0) * (d - 2.0) * (d - 2.0);
}
#else
#define REACH 1
float weight_at(float d) { return 1.0 - d; }
#endif

float process(int idx[4]) {
    float x = position_of(GRID(idx[0], idx[2], idx[3], 0), dim_X(3));
    float y = position_of(GRID(idx[0], idx[2], idx[3], 1), dim_X(2));
#ifdef NEAREST
    return pixel(idx[0], idx[1], int(round(y)), int(round(x)));
#else
    float left = floor(x), top = floor(y);
    float sum = 0.0;
    for (int i = 1 - REACH; i <= REACH; i++) {
        float row = 0.0;
        for (int j = 1 - REACH; j <= REACH; j++) {
            row += weight_at(abs(x - left - float(j))) *
                   pixel(idx[0], idx[1], int(top) + i, int(left) + j);
        }
        sum += weight_at(abs(y - top - float(i))) * row;
    }
    return sum;
#endif
}
