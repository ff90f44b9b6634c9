// Checks the lengths of a recurrent layer's samples, once for all the steps.
int process() {
    int count = Lengths();
    fk_expect_index(count, 0, STEPS);
    return count;
}
