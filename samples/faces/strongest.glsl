// The model offers many boxes for each face. This gives each its score, or 0 if that is low or a
// stronger one overlaps it. Scores is [1, N, 2], and Boxes [1, N, 4]: left, top, right, bottom.
const float LEAST_SCORE = 0.7, MOST_OVERLAP = 0.3;

vec4 box_at(int i) { return vec4(Boxes(0, i, 0), Boxes(0, i, 1), Boxes(0, i, 2), Boxes(0, i, 3)); }

float area(vec4 box) { return max(box.z - box.x, 0.0) * max(box.w - box.y, 0.0); }

bool overlap(vec4 a, vec4 b) {
    float common_area = area(vec4(max(a.xy, b.xy), min(a.zw, b.zw)));
    return common_area > MOST_OVERLAP * (area(a) + area(b) - common_area);
}

@shape(dim_Scores(1))
float process(int idx[1]) {
    float score = Scores(0, idx[0], 1);
    if (score < LEAST_SCORE) return 0.0;
    vec4 box = box_at(idx[0]);
    for (int i = 0; i < dim_Scores(1); i++) {
        float other = Scores(0, i, 1);
        bool is_stronger = other > score || (other == score && i < idx[0]);
        if (is_stronger && overlap(box, box_at(i))) return 0.0;
    }
    return score;
}
