// One step of a bitonic sort of A [N]. Up to 2^k elements are sorted after k (k + 1) / 2 steps.
uniform int STEP;

float process(int idx[1])
{
    // Stage s takes s + 1 steps to merge sorted runs of 2^s, in blocks that halve at each step.
    int stage = int(sqrt(2.0 * float(STEP) + 1.0) - 0.5);
    int done = STEP - stage * (stage + 1) / 2;
    int block = int(round(exp2(float(stage + 1 - done))));

    // A stage's first step pairs an element with its mirror image; the others, with the other half.
    int i = idx[0], place = i % block;
    int partner = i - place + (done == 0 ? block - 1 - place : (place + block / 2) % block);
    if (partner >= dim_A(0))
        return A();
    return i < partner ? min(A(), A(partner)) : max(A(), A(partner));
}
