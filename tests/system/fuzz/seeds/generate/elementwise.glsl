//0000000000
uniform float alpha;
float process() { return max(alpha * A() + float(B()), 0.0); }
