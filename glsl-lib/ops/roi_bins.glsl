// Where RoiAlign samples. A region is cut into BINS, and each bin has a grid of samples. Vectors
// hold the row and then the column.
@include "math.glsl"

uniform float spatial_scale;

const vec2 IMAGE = vec2(IMAGE_SIZE(0), IMAGE_SIZE(1)), BINS = vec2(BIN_COUNT(0), BIN_COUNT(1));

struct Bin {
    vec2 start, size, grid;
    vec2 first;  // of the samples that may lie in the image
    ivec2 count; // of those
};

Bin bin_of(int region, ivec2 place) {
    float shift = HALF_PIXEL ? 0.5 : 0.0;
    vec2 start = vec2(Rois(region, 1), Rois(region, 0)) * spatial_scale - shift;
    vec2 size = vec2(Rois(region, 3), Rois(region, 2)) * spatial_scale - shift - start;
    if (!HALF_PIXEL) size = max(size, 1.0);

    Bin bin;
    bin.size = size / BINS;
    bin.start = start + vec2(place) * bin.size;
#if RATIO
    bin.grid = vec2(RATIO);
    bin.first = vec2(0.0);
    bin.count = ivec2(RATIO);
#else
    // A device's division may be off in the last bit, which must not change the count.
    vec2 nearest = floor(bin.size + 0.5);
    bin.grid = max(nearest + vec2(lessThan(nearest * BINS, size)), 0.0);
    vec2 density = max(bin.grid, 1.0) / max(bin.size, 0.5);
    bin.first = clamp(floor((-1.0 - bin.start) * density - 1.0), vec2(0.0), bin.grid);
    vec2 end = min(ceil((IMAGE - bin.start) * density + 1.0), bin.grid);
    vec2 count = clamp(end - bin.first, vec2(0.0), IMAGE + float(SPARE_SAMPLES));
    bin.count = ivec2(to_int(count.x), to_int(count.y));
#endif
    return bin;
}
