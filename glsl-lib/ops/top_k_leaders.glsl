// The best place of each group. Groups interleave, so that neighbours read side by side.
@include "ranking.glsl"

int process(int idx[3]) {
    Entry best = entry_at(idx, idx[1]);
    for (int member = 1; member < MEMBERS; member++) {
        Entry entry = entry_at(idx, member * dim_out(1) + idx[1]);
        if (precedes(entry, best)) best = entry;
    }
    return best.place;
}
