// Reverses the start of each sequence. TIME is axis 0 or 1, and the other of the two is the batch.
@include "indexing.glsl"

T process(int idx[RANK]) {
    int count = Lengths(idx[1 - TIME]);
    expect_index(count, 0, dim_X(TIME));
    count = clamp(count, 0, dim_X(TIME));
    if (idx[TIME] < count) idx[TIME] = count - 1 - idx[TIME];
    return X(idx);
}
