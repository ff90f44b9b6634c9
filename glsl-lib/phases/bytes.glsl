// A sum of ints, from the sums of their bytes.
int process(int idx[RANK]) {
    ivec4 sums = ivec4(X());
    return sums.x + 256 * (sums.y + 256 * (sums.z + 256 * sums.w));
}
