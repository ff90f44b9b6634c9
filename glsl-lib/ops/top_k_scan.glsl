// The first places of a short list. Each round finds the best of what follows the last round's.
@include "ranking.glsl"

int process(int idx[3]) {
    Entry last = Entry(-1, T_X(0));
    for (int turn = 0; turn < dim_out(1); turn++) {
        Entry best = Entry(dim_X(1), T_X(0));
        for (int position = 0; position < LENGTH; position++) {
            Entry entry = listed(idx, position);
            if ((turn == 0 || precedes(last, entry)) && precedes(entry, best)) best = entry;
        }
        if (turn <= idx[1]) last = best;
    }
    return last.place;
}
