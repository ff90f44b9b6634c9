//0020000071
@scan(max, 1)
ivec2 process() {
    return B() / ivec2(A().xy);
}
