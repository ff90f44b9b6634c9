// The hidden states of a recurrent layer by their times, from States, which has them by their
// steps. Both are [steps, directions, batch, units].
float process(int idx[4]) {
    int time = idx[0];
    if (idx[1] == BACKWARD) idx[0] = STEPS - 1 - time;
    float state = States(idx);
#ifdef T_Lengths
    if (time >= Lengths(idx[2])) state = 0.0;
#endif
    return state;
}
