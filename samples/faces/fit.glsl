// A photograph [H, W, C] of any size as the model takes it: channels first, from -1 to 1, and
// fitted into the upper left corner with its proportions kept.
const float SCALE = max(float(dim_Photo(0)) / 240.0, float(dim_Photo(1)) / 320.0);

@shape(1, 3, 240, 320)
float process(int idx[4]) {
    int channel = dim_Photo(2) < 3 ? 0 : idx[1];
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            vec2 at = (vec2(idx[2], idx[3]) + (vec2(i, j) + 0.5) / 4.0) * SCALE - 0.5;
            sum += Photo_linear_zero(at[0], at[1], channel);
        }
    }
    return (sum / 16.0 * 255.0 - 127.0) / 128.0;
}
