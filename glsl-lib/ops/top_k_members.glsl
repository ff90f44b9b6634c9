// All places of the groups that the Leaders belong to.
int process(int idx[3]) {
    int leader = Leaders(idx[0], idx[1] / MEMBERS, idx[2]);
    return idx[1] % MEMBERS * GROUPS + leader % GROUPS;
}
