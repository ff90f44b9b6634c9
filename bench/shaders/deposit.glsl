@scatter(add, 256, 256)
float process(int idx[1], out int at[2]) {
    at[0] = int(A()[0]);
    at[1] = int(A()[1]);
    return 1.0;
}
