// A checker: a fragment keeps its first fault, and reports that instead of its result.
// passes/guard/guard.c calls these routines with the number of a site, counted from 1, and
// generate/check.c reads the report.

int fk_fault_site = 0;
int fk_fault_lane = -1;
ivec4 fk_fault_values = ivec4(0);
ivec4 fk_fault_more_values = ivec4(0);
bool fk_halted = false; // By a fault or a discard. What happens afterwards does not count.

void fk_fault(int site, ivec4 values, ivec4 more_values) {
    if (fk_halted) return;
    fk_halted = true;
    fk_fault_site = site;
    fk_fault_values = values;
    fk_fault_more_values = more_values;
}

void fk_check_discard() { fk_halted = true; }

// Tensor indices. An accessor does not know its caller, so it leaves a note that a guarded caller
// claims. The driver removes the notes of the others.

bool fk_note_pending = false;
ivec4 fk_noted = ivec4(0);
ivec4 fk_more_noted = ivec4(0);

void fk_note_index(bool is_outside, int a, int b, int c, int d, int e, int f, int g, int h) {
    fk_note_pending = is_outside;
    fk_noted = ivec4(a, b, c, d);
    fk_more_noted = ivec4(e, f, g, h);
}

#define CHECK_READ(T)                                                 \
    T fk_check_read(int site, T value) {                              \
        if (fk_note_pending) fk_fault(site, fk_noted, fk_more_noted); \
        return value;                                                 \
    }
CHECK_READ(float)
CHECK_READ(int)
CHECK_READ(vec2)
CHECK_READ(vec3)
CHECK_READ(vec4)
CHECK_READ(ivec2)
CHECK_READ(ivec3)
CHECK_READ(ivec4)

ivec2 fk_check_texel(int site, ivec2 at, ivec2 offset, ivec2 size) {
    ivec2 inside = fk_safe_texel(at, offset, size);
    if (inside != at) fk_fault(site, ivec4(at + offset, size), ivec4(0));
    return inside;
}

// Other indices. The second value tells whether the first is unsigned.

int fk_check_index(int site, int index, int count) {
    if (index < 0 || index >= count) fk_fault(site, ivec4(index, 0, 0, 0), ivec4(0));
    return clamp(index, 0, count - 1);
}

int fk_check_index(int site, uint index, int count) {
    if (index >= uint(count)) fk_fault(site, ivec4(index, 1, 0, 0), ivec4(0));
    return int(min(index, uint(count - 1)));
}

int fk_check_axis(int site, int axis, int rank) {
    if (axis < -rank || axis >= rank) fk_fault(site, ivec4(axis, 0, 0, 0), ivec4(0));
    return axis;
}

// Division.

#define CHECK_DIVISOR(T, is_zero)                        \
    T fk_check_divisor(int site, T b) {                  \
        if (is_zero) fk_fault(site, ivec4(0), ivec4(0)); \
        return b;                                        \
    }
#define CHECK_DIVISORS(T, V)                    \
    CHECK_DIVISOR(T, b == T(0))                 \
    CHECK_DIVISOR(V##2, any(equal(b, V##2(0)))) \
    CHECK_DIVISOR(V##3, any(equal(b, V##3(0)))) \
    CHECK_DIVISOR(V##4, any(equal(b, V##4(0))))
CHECK_DIVISORS(int, ivec)
CHECK_DIVISORS(uint, uvec)

// What operators expect (expect.glsl), and what the storages f16, u8 and i8 hold.

void fk_check_expected(int site, int index, int least, int most) {
    if (index < least || index > most) fk_fault(site, ivec4(index, least, most, 0), ivec4(0));
}

void fk_check_expected(int site, bool holds) {
    if (!holds) fk_fault(site, ivec4(0), ivec4(0));
}

void fk_check_expected(int site, int divisor) { fk_check_expected(site, divisor != 0); }

void fk_check_expected(int site, float fits) { fk_check_expected(site, fits != 0.0); }

// From 65520 on, the nearest half is infinite. An infinity or a NaN is stored as it is.
void fk_check_half(int site, int lane, float result) {
    if (fk_halted || !(abs(result) >= 65520.0) || isinf(result)) return;
    fk_fault(site, ivec4(0), ivec4(0));
    fk_fault_lane = lane;
}

void fk_check_byte(int site, int lane, int result, int least, int most) {
    if (fk_halted || (result >= least && result <= most)) return;
    fk_fault(site, ivec4(0), ivec4(0));
    fk_fault_lane = lane;
}

// Loops. A driver that cuts a loop short does so below its own optimiser, which would remove any
// flag that the loop set on its way out. But once the driver's budget is spent, every later loop
// ends after one trip. So a canary loop tells whether it happened, and the last loop that kept
// going tells where.

int fk_last_loop = 0;
int fk_last_loop_lane = 0;
int fk_trips = 0;
bool fk_looped_since_halt = false;

// The second trip proves nothing: the optimiser may have moved the first out of the loop.
void fk_check_trip(int site, inout int trips) {
    if (++trips > 2) {
        fk_last_loop = site;
        fk_last_loop_lane = -1;
        fk_looped_since_halt = fk_halted;
    }
    fk_trips++;
}

// The draw's number is never negative, but the driver cannot know. To it, every loop has a way out.
bool fk_check_running() { return !fk_halted && fk_draw >= 0; }

bool fk_check_spend(int site) {
    if (!fk_safe_spend()) fk_fault(site, ivec4(fk_budget, 0, 0, 0), ivec4(0));
    return !fk_halted;
}

// Once max_operations are spent, the loops end from the innermost outwards. The first takes the
// blame, until one ends that is a suspect.

bool fk_blame_is_open = false;

void fk_check_grant(int operations) {
    fk_grant_work(operations);
    fk_blame_is_open = false;
}

bool fk_check_work(int site, int operations, bool is_suspect) {
    if (fk_spend_work(operations)) return !fk_halted;
    if (!fk_halted || (fk_blame_is_open && is_suspect)) {
        fk_halted = true;
        fk_fault_site = site;
        fk_blame_is_open = !is_suspect;
    }
    return false;
}

bool fk_canary_lives() {
    int wanted = 2 + fk_draw / 1024;
    int trips = 0;
    for (int i = 0; i < 256; i++) {
        if (i >= wanted) break;
        trips++;
    }
    return trips == wanted;
}

// Faults and loops learn their lane when their element is done.
void fk_check_element(int lane) {
    if (fk_fault_site != 0 && fk_fault_lane < 0) fk_fault_lane = lane;
    if (fk_last_loop_lane < 0) fk_last_loop_lane = lane;
}

// A driver drops the loops whose results are not used, and would then not cut them short as it does
// in the real run. So main hands its results over, for a draw that never comes.

vec4 fk_kept = vec4(0.0);
bool fk_reports_kept = false;

void fk_check_keep(vec4 result) {
    fk_kept += result;
    fk_reports_kept = fk_draw < 0;
}

bool fk_is_cut = false;

// There is one canary for the whole fragment, since llvmpipe's compile time multiplies with each
// loop in a row. A fault that no loop has outlasted may come of the wrong values that a cut leaves.
void fk_check_cut(int some_loop) {
    bool fault_stands = fk_fault_site != 0 && (fk_last_loop == 0 || fk_looped_since_halt);
    fk_is_cut = !fault_stands && !fk_canary_lives();
    if (!fk_is_cut) return;
    fk_fault_site = fk_last_loop == 0 ? some_loop : fk_last_loop;
    fk_fault_lane = fk_last_loop_lane;
    fk_fault_values = ivec4(0);
}

bool fk_check_is_clean() { return fk_fault_site == 0 && !fk_reports_kept; }

// The words of a report are the fault's code, or 0; its values; and the trips before a cut. The
// lane in the code counts on through the layers.
vec4 fk_check_report(int word, int trips_word) {
    int report = 0;
    if (word == 0 && fk_fault_site != 0)
        report = (fk_fault_site * 32 + fk_fault_lane) * 2 + int(fk_is_cut);
    ivec4 values = word <= 4 ? fk_fault_values : fk_fault_more_values;
    if (word == 1 || word == 5) report = values.x;
    if (word == 2 || word == 6) report = values.y;
    if (word == 3 || word == 7) report = values.z;
    if (word == 4 || word == 8) report = values.w;
    if (word == trips_word) report = fk_is_cut ? fk_trips + 1 : 0;
    return fk_reports_kept ? fk_kept : fk_int_to_rgba8(report);
}
