// Arithmetic as IEEE 754 and NumPy have it, where GLSL leaves the result open.

const float INF = 1.0 / 0.0;
const float NAN = 0.0 / 0.0;

// Drivers fold other spellings of this test away.
bool is_nan(float x) { return x != x; }

// The built-in min and max may drop a NaN.
float maximum(float a, float b) { return a > b || is_nan(a) ? a : b; }
float minimum(float a, float b) { return a < b || is_nan(a) ? a : b; }
int maximum(int a, int b) { return max(a, b); }
int minimum(int a, int b) { return min(a, b); }
