// The product of A [M, K] and B [K, N]. idx is the position of the output element.
@shape(dim_A(0), dim_B(1))
float process(int idx[2])
{
    float sum = 0.0;
    for (int k = 0; k < dim_A(1); k++)
        sum += A(idx[0], k) * B(k, idx[1]);
    return sum;
}
