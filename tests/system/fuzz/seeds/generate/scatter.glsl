//0000000071
@scatter(add, 4, dim_A(1), 3)
vec3 process(int idx[2], out int at[2]) {
    if (B().x < 0) discard;
    at[0] = B().y;
    at[1] = idx[1];
    return A();
}
