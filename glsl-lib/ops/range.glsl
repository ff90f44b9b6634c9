uniform float start, delta;

float process(int idx[1]) { return start + float(idx[0]) * delta; }
