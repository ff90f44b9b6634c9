// The mean or the maximum of a bin's samples. If there are several PARTS, they lie along one more
// axis, and each takes PART_LENGTH of the samples.
@include "roi_bins.glsl"

float sample_at(int image, int channel, vec2 point) {
    bool is_inside = all(greaterThanEqual(point, vec2(-1.0))) && all(lessThanEqual(point, IMAGE));
    point = is_inside ? clamp(point, vec2(0.0), IMAGE - 1.0) : vec2(0.0);
    ivec2 last = ivec2(dim_X(2), dim_X(3)) - 1;
    ivec2 low = clamp(ivec2(point), ivec2(0), last), high = min(low + 1, last);
    vec2 far = point - vec2(low), near = 1.0 - far;
    vec4 terms = vec4(near.x * near.y, near.x * far.y, far.x * near.y, far.x * far.y) *
                 vec4(X(image, channel, low.x, low.y), X(image, channel, low.x, high.y),
                      X(image, channel, high.x, low.y), X(image, channel, high.x, high.y));
    float value = TAKES_MAX ? maximum(maximum(terms.x, terms.y), maximum(terms.z, terms.w))
                            : terms.x + terms.y + terms.z + terms.w;
    return is_inside ? value : 0.0;
}

float process(int idx[RANK]) {
    Bin bin = bin_of(idx[0], ivec2(idx[2], idx[3]));
    int image = clamp(Images(idx[0], 0, 0, 0), 0, dim_X(0) - 1);
    int first = PARTS > 1 ? idx[RANK - 1] * PART_LENGTH : 0;
    int count = bin.count.x * bin.count.y, columns = max(bin.count.y, 1);

    // The samples that are skipped lie outside, and so are zeros.
    float total = TAKES_MAX && count > 0 && vec2(bin.count) == bin.grid ? -INF : 0.0;
    for (int i = 0; i < min(count - first, PART_LENGTH); i++) {
        vec2 place = bin.first + vec2((first + i) / columns, (first + i) % columns);
        float value = sample_at(image, idx[1], bin.start + (place + 0.5) * bin.size / bin.grid);
        total = TAKES_MAX ? maximum(total, value) : total + value;
    }
    return TAKES_MAX ? total : total / max(bin.grid.x * bin.grid.y, 1.0);
}
