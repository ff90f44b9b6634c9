// The chosen boxes, from parts of the model's picture to the photograph's pixels.
const float SCALE = max(float(dim_Photo(0)) / 240.0, float(dim_Photo(1)) / 320.0);

@shape(dim_Chosen(0), 4)
float process(int idx[2]) {
    float side = idx[1] == 0 || idx[1] == 2 ? 320.0 : 240.0;
    return Boxes(0, Chosen(idx[0]), idx[1]) * side * SCALE;
}
