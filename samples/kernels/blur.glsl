// A Gaussian blur of the picture A [H, W, C]. Beyond its edges, the nearest pixel repeats.
#ifndef RADIUS
#define RADIUS 2
#endif

const float SIGMA = 0.5 * float(RADIUS) + 0.25;

float process(int idx[3])
{
    float sum = 0.0, total = 0.0;
    for (int y = -RADIUS; y <= RADIUS; y++) {
        for (int x = -RADIUS; x <= RADIUS; x++) {
            float weight = exp(-float(x * x + y * y) / (2.0 * SIGMA * SIGMA));
            sum += weight * A_clamp(idx[0] + y, idx[1] + x, idx[2]);
            total += weight;
        }
    }
    return sum / total;
}
