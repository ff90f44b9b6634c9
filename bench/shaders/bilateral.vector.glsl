const float SPACE = 0.125, RANGE = 50.0;
vec3 process(int idx[2]) {
    vec3 centre = A(), sum = vec3(0.0);
    float total = 0.0;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++) {
            vec3 colour = A_clamp(idx[0] + y, idx[1] + x), change = colour - centre;
            float weight = exp(-SPACE * float(y * y + x * x) - RANGE * dot(change, change));
            sum += weight * colour;
            total += weight;
        }
    return sum / total;
}
