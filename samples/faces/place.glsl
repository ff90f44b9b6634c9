// The chosen boxes, from parts of the model's picture to the photograph's pixels.
const float SCALE = max(float(dim_Photo(0)) / 240.0, float(dim_Photo(1)) / 320.0);

@shape(dim_Chosen(0), 4)
vec4 process(int idx[1]) { return Boxes(0, Chosen(idx[0])) * vec2(320, 240).xyxy * SCALE; }
