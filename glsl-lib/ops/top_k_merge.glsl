// Merges each pair of sorted runs of a list. An element finds by bisection how many of those before
// it come from the left run, which leaves one entry of each run to choose from.
@include "ranking.glsl"

uniform int run_length, bisections;

int process(int idx[3]) {
    int run = clamp(run_length, 1, LENGTH);
    int before = idx[1] % (2 * run), left = idx[1] - before, right = min(left + run, LENGTH);
    int left_count = right - left, right_count = min(run, LENGTH - right);
    int low = max(before - right_count, 0), high = min(before, left_count);
    for (int i = 0; i < min(bisections, MOST_BISECTIONS); i++) {
        int middle = (low + high) / 2;
        Entry rival = listed(idx, right + before - 1 - middle);
        bool is_taken = precedes(listed(idx, left + middle), rival);
        low = is_taken ? min(middle + 1, high) : low;
        high = is_taken ? high : middle;
    }
    Entry a = listed(idx, left + low), b = listed(idx, right + before - low);
    return before - low >= right_count || (low < left_count && precedes(a, b)) ? a.place : b.place;
}
