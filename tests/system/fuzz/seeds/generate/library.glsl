//0000030350
float hook(float x) { return -x; }
float process() { return scaled(Range(A(), LIMIT)); }
//library
struct Range { float low, high; };
const float LIMIT = 4.0;
uniform float gain;
float hook(float x);
@inline float width(Range r) { return r.high - r.low; }
float scaled(Range r) { return gain * hook(width(r)); }
