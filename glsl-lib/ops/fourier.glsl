// One stage of a Fourier transform of LENGTH points along AXIS, in Stockham's form, which needs no
// sorting. X holds transforms of DONE points, one after another, and RADIX of them make each longer
// one of the result. A last axis of size 1 is a real number, and one of size 2 a complex one.
//
// Roots are the LENGTH roots of unity. Before and After, if they are bound, are factors for each
// point of X and of the result.
uniform float scale;

vec2 complex(float x) { return vec2(x, 0.0); }
vec2 complex(vec2 z) { return z; }

vec2 times(vec2 a, float b) { return a * b; }
vec2 times(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// The input has TAKEN points, and then zeros, as it has beyond the end of X. If X IS_HALF of a
// spectrum, the rest of those points mirror it.
vec2 point_at(int idx[AXES], int place) {
    bool is_mirrored = IS_HALF == 1 && place > TAKEN / 2;
    idx[AXIS] = is_mirrored ? TAKEN - place : place;
    if (TAKEN < LENGTH && place >= TAKEN) return vec2(0.0);
    if (dim_X(AXIS) < TAKEN && idx[AXIS] >= dim_X(AXIS)) return vec2(0.0);
    vec2 z = complex(X(idx));
    if (is_mirrored) z.y = -z.y;
#ifdef T_Before
    z = times(z, Before(place));
#endif
    return z;
}

vec2 process(int idx[AXES]) {
    const int SPAN = DONE * RADIX;
    int which = idx[AXIS] / SPAN, bin = idx[AXIS] - which * SPAN;
    int first = which * DONE + bin % DONE, turn = bin * (LENGTH / SPAN), root = 0;
    vec2 sum = point_at(idx, first);
    for (int j = 1; j < RADIX; j++) {
        // It is j * turn modulo LENGTH, and that product could overflow.
        root += root < LENGTH - turn ? turn : turn - LENGTH;
        sum += times(point_at(idx, first + j * (LENGTH / RADIX)), Roots(root));
    }
#ifdef T_After
    sum = times(sum, After(idx[AXIS]));
#endif
    return scale * sum;
}
