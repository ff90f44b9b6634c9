// The image of each region. It looks for RoiAlign's faults, which is cheaper here than in each
// channel: an image that is not there, or a bin with more samples than the kernel takes.
@include "roi_bins.glsl"

int process(int idx[4]) {
#ifdef MOST_SAMPLES
    ivec2 count = bin_of(idx[0], ivec2(idx[2], idx[3])).count;
    fk_expect_index(count.x * count.y, 0, MOST_SAMPLES);
#endif
    int image = Indices(idx[0]);
    fk_expect_index(image, 0, IMAGES - 1);
    return image;
}
