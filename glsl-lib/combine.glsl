// What @reduce, @scan and @scatter compute with.

// The built-in min and max may drop a NaN, and a driver may turn `a < b ? a : b` into one of them.
float fk_least(float a, float b) { return a != a || a < b ? a : b; }
float fk_greatest(float a, float b) { return a != a || a > b ? a : b; }
int fk_least(int a, int b) { return a < b ? a : b; }
int fk_greatest(int a, int b) { return a > b ? a : b; }

#define BY_COMPONENTS(f, V)                                                  \
    V##2 f(V##2 a, V##2 b) { return V##2(f(a.x, b.x), f(a.y, b.y)); }        \
    V##3 f(V##3 a, V##3 b) { return V##3(f(a.xy, b.xy), f(a.z, b.z)); }      \
    V##4 f(V##4 a, V##4 b) { return V##4(f(a.xy, b.xy), f(a.zw, b.zw)); }
BY_COMPONENTS(fk_least, vec)
BY_COMPONENTS(fk_greatest, vec)
BY_COMPONENTS(fk_least, ivec)
BY_COMPONENTS(fk_greatest, ivec)

// Digits to the base 256, the lowest first, each with the sign of the number. Blending adds up 65,536
// of them exactly.
vec4 fk_bytes_of(int number) {
    int second = number / 256, third = second / 256, fourth = third / 256;
    return vec4(number - second * 256, second - third * 256, third - fourth * 256, fourth);
}
