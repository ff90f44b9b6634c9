// From offsets to texture coordinates and back. Texel t lies at x = t % width, y = t / width.

const vec2 halfCR = vec2(0.5);

struct ivec5 { int x, y, z, w, u; };
struct ivec6 { int x, y, z, w, u, v; };

int imod(int x, int y) { return x - y * (x / y); }

// An ES 2.0 device may divide integers as floats, by a reciprocal, and come out one short.
int fk_quotient(int dividend, int divisor) {
    int quotient = dividend / divisor;
    return quotient + int(dividend - quotient * divisor >= divisor);
}

// The index brought into 0 to size - 1, from however far to either side.
int fk_wrap(int index, int size) {
    int rest = index - size * (index / size);
    return rest < 0 ? rest + size : rest >= size ? rest - size : rest;
}

// ES 1.00 has no free indexing, and selects are what drivers make of it anyway. They do not nest,
// which would make branches of them in ANGLE.
#define LANE(Scalar, Texel)                         \
    Scalar fk_lane(Texel texel, int lane) {         \
        Scalar low = lane < 1 ? texel.x : texel.y;  \
        Scalar high = lane < 3 ? texel.z : texel.w; \
        return lane < 2 ? low : high;               \
    }
LANE(float, vec4)
LANE(int, ivec4)

vec2 offsetToCoords(int offset, int width, int height) {
    int row = fk_quotient(offset, width);
    return (vec2(offset - row * width, row) + 0.5) / vec2(width, height);
}

int coordsToOffset(vec2 coords, int width, int height) {
    ivec2 pixel = ivec2(coords * vec2(width, height));
    return pixel.y * width + pixel.x;
}

vec2 uvFromFlat(int width, int height, int texel) { return offsetToCoords(texel, width, height); }

vec2 packedUVfrom1D(int height, int width, int index) {
    return offsetToCoords(index / 2, width, height);
}

vec2 packedUVfrom2D(int height, int width, int texelsPerRow, int row, int col) {
    return offsetToCoords(row / 2 * texelsPerRow + col / 2, width, height);
}

vec2 packedUVfrom3D(int height, int width, int texelsPerBatch, int texelsPerRow, int b, int row,
                    int col) {
    return offsetToCoords(b * texelsPerBatch + row / 2 * texelsPerRow + col / 2, width, height);
}

float sampleTexture(sampler2D tensor, vec2 coords) { return texture(tensor, coords).r; }
float sampleTexture(isampler2D tensor, vec2 coords) { return float(texture(tensor, coords).r); }
float sampleTexture(samplerExternalOES tensor, vec2 coords) { return texture(tensor, coords).r; }
