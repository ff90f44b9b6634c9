const float SPACE = 0.125, RANGE = 50.0;
float process(int idx[3]) {
    float sum = 0.0, total = 0.0;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++) {
            float squares = 0.0;
            for (int k = 0; k < 3; k++) {
                float change = A_clamp(idx[0] + y, idx[1] + x, k) - A(idx[0], idx[1], k);
                squares += change * change;
            }
            float weight = exp(-SPACE * float(y * y + x * x) - RANGE * squares);
            sum += weight * A_clamp(idx[0] + y, idx[1] + x, idx[2]);
            total += weight;
        }
    return sum / total;
}
