// Values to and from texels, where the driver cannot be left to do it.

// For a driver that makes an infinite half only of a float that is just too large.

float fk_barely_infinite(float x) { return abs(x) > 65536.0 ? sign(x) * 65536.0 : x; }
vec2 fk_barely_infinite(vec2 x) { return vec2(fk_barely_infinite(x.x), fk_barely_infinite(x.y)); }
vec3 fk_barely_infinite(vec3 x) { return vec3(fk_barely_infinite(x.xy), fk_barely_infinite(x.z)); }
vec4 fk_barely_infinite(vec4 x) { return vec4(fk_barely_infinite(x.xy), fk_barely_infinite(x.zw)); }

// An int in each byte of an RGBA8 texel. A signed one is in two's complement. They are read as
// floats, which is what a quantised tensor's are wanted as.

#define FROM_BYTES(F)                                                  \
    F fk_from_u8(F channels) { return floor(channels * 255.0 + 0.5); } \
    F fk_from_i8(F channels) { return floor(channels * 255.0 + 0.5) - 256.0 * step(0.5, channels); }
FROM_BYTES(float)
FROM_BYTES(vec2)
FROM_BYTES(vec3)
FROM_BYTES(vec4)

vec4 fk_to_u8(ivec4 values) { return vec4(values) / 255.0; }

vec4 fk_to_i8(ivec4 values) {
    vec4 held = clamp(vec4(values), -128.0, 127.0);
    return (held + 256.0 * step(held, vec4(-0.5))) / 255.0;
}

// A 32-bit value in one RGBA8 texel, lowest byte in R, for devices without float textures.

vec4 fk_bytes_of(vec4 texel) { return floor(texel * 255.0 + 0.5); }

// Floats, where the language can see their bits.

vec4 fk_float_to_rgba8(float value) {
    return vec4((uvec4(floatBitsToUint(value)) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}

float fk_rgba8_to_float(vec4 texel) {
    uvec4 bytes = uvec4(fk_bytes_of(texel)) << uvec4(0, 8, 16, 24);
    return uintBitsToFloat(bytes.r | bytes.g | bytes.b | bytes.a);
}

// The same bytes by arithmetic. Drivers only approximate exp2 and log2, so the exponent is moved
// one bit at a time, by products with powers of two, which are exact.

#define TWO_TO_23 8388608.0
#define TWO_TO_32 4294967296.0
#define TWO_TO_64 (TWO_TO_32 * TWO_TO_32)
#define TWO_TO_126 (TWO_TO_64 * (TWO_TO_64 / 4.0))
#define LARGEST_FLOAT 3.4028234e38
#define EXPONENT_BITS(X) \
    X(64.0, TWO_TO_64) X(32.0, TWO_TO_32) X(16.0, 65536.0) X(8.0, 256.0) \
    X(4.0, 16.0) X(2.0, 4.0) X(1.0, 2.0)

#define SCALE_DOWN(bit, power) \
    if (significand >= power) { significand *= 1.0 / power; exponent += bit; }

vec4 fk_float_to_rgba8_arithmetic(float value) {
    float size = abs(value);
    float significand = size < 1.0 ? size * TWO_TO_126 : size;
    float exponent = size < 1.0 ? 1.0 : 127.0;
    EXPONENT_BITS(SCALE_DOWN)
    if (significand < 1.0) exponent = 0.0;
    float fraction = fract(significand) * TWO_TO_23;
    if (size > LARGEST_FLOAT || value != value) {
        exponent = 255.0;
        fraction = value != value ? 0.5 * TWO_TO_23 : 0.0;
    }
    bool negative = value < 0.0 || (value == 0.0 && 1.0 / value < 0.0);

    vec3 high = floor(vec3(fraction / 256.0, fraction / 65536.0, exponent / 2.0));
    return vec4(fraction - 256.0 * high.x, high.x - 256.0 * high.y,
                high.y + 128.0 * (exponent - 2.0 * high.z),
                high.z + (negative ? 128.0 : 0.0)) / 255.0;
}

#define SCALE_UP(bit, power) if (rest >= bit) { size *= power; rest -= bit; }

float fk_rgba8_to_float_arithmetic(vec4 texel) {
    vec4 bytes = fk_bytes_of(texel);
    vec2 top_bits = step(128.0, bytes.ba);
    bytes.ba -= 128.0 * top_bits;
    float exponent = 2.0 * bytes.a + top_bits.x;
    float fraction = (bytes.r + 256.0 * bytes.g + 65536.0 * bytes.b) / TWO_TO_23;

    float size = exponent > 0.0 ? 1.0 + fraction : fraction;
    float rest = exponent - 127.0;
    if (rest < 0.0) {
        size *= 1.0 / TWO_TO_126;
        rest = exponent - 1.0;
    }
    EXPONENT_BITS(SCALE_UP)
    if (exponent == 255.0) size = fraction > 0.0 ? 0.0 / 0.0 : 1.0 / 0.0;
    return top_bits.y > 0.0 ? -size : size;
}

// Ints, in two's complement. The bytes of a negative n are those of -1 - n, inverted. No step is
// larger than the value itself, so this also suits a device that keeps its ints in floats.

vec4 fk_int_to_rgba8(int value) {
    ivec4 high = ivec4(value < 0 ? -1 - value : value) / ivec4(1, 256, 65536, 16777216);
    vec4 bytes = vec4(high - 256 * ivec4(high.yzw, 0));
    return (value < 0 ? 255.0 - bytes : bytes) / 255.0;
}

int fk_rgba8_to_int(vec4 texel) {
    vec4 bytes = fk_bytes_of(texel);
    bool negative = bytes.a >= 128.0;
    ivec4 digits = ivec4(negative ? 255.0 - bytes : bytes);
    int size = digits.r + 256 * (digits.g + 256 * (digits.b + 256 * digits.a));
    return negative ? -1 - size : size;
}
