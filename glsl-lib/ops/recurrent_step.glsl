// One step of an RNN, a GRU or an LSTM, in all its directions. CELL names the function.
//
// The result is [states, directions, batch, units]: the hidden state, and then an LSTM's cell.
// Hidden and Cell are those of the step before. Projected is X times W, with a row for each time
// and sample. Hidden times R is summed here if R is bound, and is else given as Product.
@include "activations.glsl"

uniform int step_number;

#define UNITS dim_Hidden(2)

int direction, sample, unit, time;

int column(int gate) { return gate * UNITS + unit; }

float bias(int gate) {
#ifdef T_B
    return B(direction, column(gate));
#else
    return 0.0;
#endif
}

float from_input(int gate) {
    int row = time * TIME_STRIDE + sample * SAMPLE_STRIDE;
    return Projected(row, column(direction * GATES + gate)) + bias(gate);
}

#ifdef T_R
#define RETURN_PRODUCT(State, gate) \
    float sum = 0.0; \
    for (int k = 0; k < UNITS; k++) \
        sum += State(direction, sample, k) * R(direction, column(gate), k); \
    return sum + bias(GATES + gate)

float from_state(int gate) { RETURN_PRODUCT(Hidden, gate); }
#else
float from_state(int gate) { return Product(direction, sample, column(gate)) + bias(GATES + gate); }
#endif

float gate_input(int gate) { return from_input(gate) + from_state(gate); }

#if GATES == 1
float rnn(int state) {
    float sum = gate_input(0);
    return F(clipped(sum));
}
#elif GATES == 3
const int UPDATE = 0, RESET = 1, CANDIDATE = 2;

float gru_gate(int gate) {
    float sum = gate_input(gate);
    return F(clipped(sum));
}

// Without linear_before_reset this takes a draw before the step's own, which gets it as Reset, or
// its product with R as ResetProduct.
float gru_reset(int state) { return gru_gate(RESET) * Hidden(direction, sample, unit); }

float from_reset_state() {
#if defined(T_Reset)
    RETURN_PRODUCT(Reset, CANDIDATE);
#elif defined(T_ResetProduct)
    return ResetProduct(direction, sample, unit) + bias(GATES + CANDIDATE);
#else
    return gru_gate(RESET) * from_state(CANDIDATE);
#endif
}

float gru(int state) {
    float kept = gru_gate(UPDATE), sum = from_input(CANDIDATE) + from_reset_state();
    return (1.0 - kept) * G(clipped(sum)) + kept * Hidden(direction, sample, unit);
}
#else
const int INPUT = 0, OUTPUT = 1, FORGET = 2, CANDIDATE = 3;

float lstm_gate(int gate, float cell) {
    float sum = gate_input(gate);
#ifdef T_P
    sum += P(direction, column(gate)) * cell;
#endif
    return F(clipped(sum));
}

float lstm(int state) {
    float cell = Cell(direction, sample, unit);
    float taken = lstm_gate(INPUT, cell), sum = gate_input(CANDIDATE);
#ifdef COUPLES_GATES
    float kept = 1.0 - taken;
#else
    float kept = lstm_gate(FORGET, cell);
#endif
    cell = kept * cell + taken * G(clipped(sum));
    float hidden = lstm_gate(OUTPUT, cell) * H(cell);
    return state == 0 ? hidden : cell;
}
#endif

float earlier(int state) {
#ifdef T_Cell
    if (state == 1) return Cell(direction, sample, unit);
#endif
    return Hidden(direction, sample, unit);
}

float process(int idx[4]) {
    direction = idx[1];
    sample = idx[2];
    unit = idx[3];
    time = direction == BACKWARD ? STEPS - 1 - step_number : step_number;
    float next = CELL(idx[0]);
#ifdef T_Lengths
    // Beyond a sample's end its state waits, so the backward direction starts at that end.
    int count = Lengths(sample);
    if (time >= count) next = count == 0 ? 0.0 : earlier(idx[0]);
#endif
    return next;
}
