// The packing built-ins of ES 3.00, which GL 3.30 lacks. The first component takes the low bits.

uint fk_join_halves(uvec2 halves) { return (halves.x & 0xffffu) | (halves.y << 16); }
uvec2 fk_split_halves(uint bits) { return uvec2(bits & 0xffffu, bits >> 16); }

uint fk_packUnorm2x16(vec2 v) {
    return fk_join_halves(uvec2(roundEven(clamp(v, 0.0, 1.0) * 65535.0)));
}

vec2 fk_unpackUnorm2x16(uint bits) { return vec2(fk_split_halves(bits)) / 65535.0; }

uint fk_packSnorm2x16(vec2 v) {
    return fk_join_halves(uvec2(ivec2(roundEven(clamp(v, -1.0, 1.0) * 32767.0))));
}

vec2 fk_unpackSnorm2x16(uint bits) {
    return max(vec2(ivec2(uvec2(bits << 16, bits)) >> 16) / 32767.0, -1.0);
}

// A half below 2^-14 is a count of steps of 2^-24. Any other is a float with 13 bits fewer in its
// fraction and an exponent whose bias is less by 112.
#define HALF_STEPS 16777216.0
#define HALF_REBIAS (112u << 23)
#define HALF_INFINITY 0x7c00u
#define FLOAT_INFINITY 0x7f800000u

// Rounds to the nearest half, and a tie to the even one.
uint fk_half_bits(float x) {
    uint bits = floatBitsToUint(x);
    uint size = bits & 0x7fffffffu;
    uint rounded = (size - HALF_REBIAS + 0xfffu + ((size >> 13) & 1u)) >> 13;
    uint result = min(rounded, HALF_INFINITY);
    if (size < (113u << 23)) result = uint(roundEven(abs(x) * HALF_STEPS));
    if (size > FLOAT_INFINITY) result = 0x7e00u;
    return result | ((bits >> 16) & 0x8000u);
}

float fk_half_value(uint bits) {
    uint size = bits & 0x7fffu;
    uint result = (size << 13) + HALF_REBIAS;
    if (size < 0x400u) result = floatBitsToUint(float(size) / HALF_STEPS);
    if (size >= HALF_INFINITY) result |= FLOAT_INFINITY;
    return uintBitsToFloat(result | ((bits & 0x8000u) << 16));
}

uint fk_packHalf2x16(vec2 v) { return fk_half_bits(v.x) | (fk_half_bits(v.y) << 16); }

vec2 fk_unpackHalf2x16(uint bits) { return vec2(fk_half_value(bits), fk_half_value(bits >> 16)); }
