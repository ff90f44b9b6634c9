//1000003080
void process(int idx[2], out vec3 X, out float Y, out ivec2 Z) {
    X = A() * B();
    Y = dot(X, A_linear_zero(0.5, 1.5));
    Z = ivec2(idx[0], dim_out(1));
}
