// The photograph with a frame around each box whose score is above 0.
const float THICKNESS = 1.0 + float(dim_Photo(0) + dim_Photo(1)) / 500.0;

@shape(dim_Photo(0), dim_Photo(1), 3)
vec3 process(int idx[2]) {
    vec2 at = vec2(idx[1], idx[0]) + 0.5;
    vec3 colour;
    for (int c = 0; c < 3; c++) colour[c] = Photo(idx[0], idx[1], dim_Photo(2) < 3 ? 0 : c);
    for (int i = 0; i < dim_Scores(0); i++) {
        vec4 box = vec4(Boxes(i, 0), Boxes(i, 1), Boxes(i, 2), Boxes(i, 3));
        vec2 beyond = max(box.xy - at, at - box.zw);
        float outside = max(beyond.x, beyond.y);
        if (Scores(i) > 0.0 && outside > 0.0 && outside <= THICKNESS) colour = vec3(0.1, 1.0, 0.3);
    }
    return colour;
}
