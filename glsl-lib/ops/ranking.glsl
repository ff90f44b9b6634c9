// The order of TopK, among the places on the middle axis of X [outer, length, inner]. No two places
// are level in it: a NaN is above every number, and of equal keys the lower place comes first.
// Places beyond the axis pad a list, and come last.
@include "math.glsl"

struct Entry {
    int place;
    T_X key;
};

Entry entry_at(int idx[3], int place) {
    return Entry(place, X(idx[0], clamp(place, 0, dim_X(1) - 1), idx[2]));
}

// Without a List, all places in turn.
Entry listed(int idx[3], int position) {
#ifdef T_List
    return entry_at(idx, List(idx[0], clamp(position, 0, dim_List(1) - 1), idx[2]));
#else
    return entry_at(idx, position);
#endif
}

bool exceeds(int a, int b) { return a > b; }
bool exceeds(float a, float b) { return !is_nan(b) && (is_nan(a) || a > b); }

bool precedes(Entry a, Entry b) {
    bool is_above = exceeds(a.key, b.key), is_below = exceeds(b.key, a.key);
    bool is_by_key = is_above != is_below && max(a.place, b.place) < dim_X(1);
    return is_by_key ? is_above == LARGEST : a.place < b.place;
}
