@scatter(add, 256)
float process(out int at[1]) {
    at[0] = int(A());
    return 1.0;
}
