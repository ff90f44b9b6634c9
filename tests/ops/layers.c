/* Recurrent layers, attention, Einsum and Fourier transforms: what ONNX Runtime cannot judge. */
#include "long_loops.h"

#define TEXT(name, string)   \
    {                        \
        name, .text = string \
    }
#define ZEROS(...) new_host(F32, DIMS(__VA_ARGS__))
#define INTEGER(number) HOST(FK_TYPE_INT64, SCALAR_DIMS, number)

/* Recurrent layers --------------------------------------------------------------------------- */

typedef struct LstmCase {
    int batch, steps, features, units;
    Host *x, *w, *r, *lengths, *hidden, *cell;
    Host *y, *last_hidden, *last_cell;
} LstmCase;

static double dot(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static double *row_of(const Host *host, const int *index)
{
    return host->values + offset_at(host->dims, index);
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static void run_lstm(const LstmCase *c, int sample, int direction)
{
    double *hidden = row_of(c->last_hidden, (int[]){sample, direction, 0});
    double *cell = row_of(c->last_cell, (int[]){sample, direction, 0});
    int length = (int)c->lengths->values[sample];
    for (int step = 0; step < length; step++) {
        int time = direction ? length - 1 - step : step;
        double *y = row_of(c->y, (int[]){sample, time, direction, 0});
        for (int unit = 0; unit < c->units; unit++) {
            double gates[4];
            for (int gate = 0; gate < 4; gate++) {
                int weights[] = {direction, gate * c->units + unit, 0};
                gates[gate] = dot(row_of(c->x, (int[]){sample, time, 0}), row_of(c->w, weights),
                                  c->features) +
                              dot(hidden, row_of(c->r, weights), c->units);
            }
            cell[unit] = sigmoid(gates[2]) * cell[unit] + sigmoid(gates[0]) * tanh(gates[3]);
            y[unit] = sigmoid(gates[1]) * tanh(cell[unit]);
        }
        memcpy(hidden, y, (size_t)c->units * sizeof *y);
    }
}

TEST(an_lstm_with_the_batch_first_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 3) {
        LstmCase c = {3, number ? random_int(1, 4) : 70, 5, .units = number % 2 ? 13 : 4};
        Dims dims = DIMS(c.batch, 2, c.units);
        c.x = random_host(F32, DIMS(c.batch, c.steps, c.features), -1, 1);
        c.w = random_host(F32, DIMS(2, 4 * c.units, c.features), -1, 1);
        c.r = random_host(F32, DIMS(2, 4 * c.units, c.units), -0.5, 0.5);
        c.lengths = random_host(FK_TYPE_INT32, DIMS(c.batch), 1, c.steps);
        c.last_hidden = reshaped(c.hidden = random_host(F32, dims, -1, 1), dims);
        c.last_cell = reshaped(c.cell = random_host(F32, dims, -1, 1), dims);
        c.y = ZEROS(c.batch, c.steps, 2, c.units);
        for (int i = 0; i < 2 * c.batch; i++)
            run_lstm(&c, i / 2, i % 2);
        Config config = next_config();
        config.limits.loop_iterations = number == 1 ? 50 : 0;
        EXPECT_OP(.type = "LSTM", .inputs = {c.x, c.w, c.r, NULL, c.lengths, c.hidden, c.cell},
                  .attributes = {{"layout", FK_INTS(1)}, TEXT("direction", "bidirectional")},
                  .config = &config, .outputs = {c.y, c.last_hidden, c.last_cell},
                  .absolute = 1e-5);
    }
}

/* Of the steps alone, since only the last state is a result. */
static uint64_t compiles_for_gru(int steps, int units, int batch)
{
    fk_error error = {0};
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_graph *graph = create_graph(device, (Config){.target = FK_TARGET_ES300});
    fk_values inputs = FK_VALUES(add_host(graph, ZEROS(steps, batch, 1), &error),
                                 add_host(graph, ZEROS(1, 3 * units, 1), &error),
                                 add_host(graph, ZEROS(1, 3 * units, units), &error));
    fk_value *outputs[2] = {0};
    fk_graph_op_many(graph, &(fk_op_desc){"GRU", .inputs = inputs}, outputs, 2, &error);
    fk_graph_output(graph, outputs[1], &error);
    uint64_t before = fk_device_get_stats(device).compiles;
    fk_graph_prepare(graph, &error);
    fk_graph_destroy(graph);
    ASSERT_OK(&error);
    return fk_device_get_stats(device).compiles - before;
}

TEST(steps_share_their_programs)
{
    assert_in_range(compiles_for_gru(40, 5, 2), 1, 6);
    assert_in_range(compiles_for_gru(40, 128, 1), 1, 12);
}

TEST(an_empty_sequence_ends_in_zeros)
{
    Host *weight = filled(DIMS(1, 1, 1), 1), *first = filled(DIMS(1, 2, 1), 1);
    EXPECT_OP(.type = "RNN", .inputs = {ZEROS(0, 2, 1), weight, weight, NULL, NULL, first},
              .outputs = {ZEROS(0, 1, 2, 1), ZEROS(1, 2, 1)});
    EXPECT_OP(.type = "RNN",
              .inputs = {ZEROS(1, 2, 1), weight, weight, NULL, LIST_OF(FK_TYPE_INT32, 0, 1), first},
              .attributes = {TEXT("activations", "relu")},
              .outputs = {HOST(F32, DIMS(1, 1, 2, 1), 0, 1), HOST(F32, DIMS(1, 2, 1), 0, 1)});
    EXPECT_OP(.type = "RNN", .inputs = {ZEROS(1, 2, 0), ZEROS(1, 1, 0), weight, NULL, NULL, first},
              .outputs = {filled(DIMS(1, 1, 2, 1), tanh(1))}, .absolute = 1e-6);
    EXPECT_OP(.type = "GRU", .inputs = {ZEROS(99999, 0, 1), ZEROS(1, 3, 1), ZEROS(1, 3, 1)},
              .outputs = {ZEROS(99999, 1, 0, 1), ZEROS(1, 0, 1)});
}

TEST(bad_recurrent_layers_are_refused)
{
    Host *x = ZEROS(2, 1, 1), *w = ZEROS(1, 3, 1);
    EXPECT_OP_FAULT("GRU", .inputs = {x, w, w, NULL, LIST_OF(FK_TYPE_INT32, 3)});
    EXPECT_OP_REFUSAL(FK_ERROR_CHECK, "length -1", .type = "GRU",
                      .inputs = {x, w, w, NULL, as_constant(LIST_OF(FK_TYPE_INT32, -1))});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "must be [1, 4, 1]", .type = "LSTM", .inputs = {x, w, w});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "rank 3", .type = "GRU", .inputs = {ZEROS(2), w, w});
    EXPECT_OP_REFUSAL(FK_ERROR_LIMIT, "20000 steps", .type = "GRU",
                      .inputs = {ZEROS(20000, 1, 1), w, w});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "hidden_size", .type = "GRU", .inputs = {x, w, w},
                      .attributes = {{"hidden_size", FK_INTS(2)}});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "'Tanhh'", .type = "GRU", .inputs = {x, w, w},
                      .attributes = {TEXT("activations", "Relu,Tanhh")});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "needs 2", .type = "GRU", .inputs = {x, w, w},
                      .attributes = {TEXT("activations", "Relu")});
}

/* Attention ---------------------------------------------------------------------------------- */

TEST(a_query_may_see_no_key)
{
    Host *q = ZEROS(1, 1, 1, 1), *v = HOST(F32, DIMS(1, 1, 2, 1), 1, 3);
    Host *mean = filled(q->dims, 2), *none = ZEROS(1, 1, 0, 1);
    EXPECT_OP(.type = "Attention", .inputs = {q, v, v, LIST_OF(FK_TYPE_BOOL, 0)},
              .everywhere = true, .outputs = {mean}, .absolute = 1e-6);
    EXPECT_OP(.type = "Attention", .opset = 24, .inputs = {q, v, v, ZEROS(0)},
              .attributes = {{"qk_matmul_output_mode", FK_INTS(1)}},
              .outputs = {mean, v, v, filled(DIMS(1, 1, 1, 2), -INFINITY)}, .absolute = 1e-6);
    EXPECT_OP(.type = "Attention", .inputs = {q, none, none}, .outputs = {q});
    EXPECT_OP(.type = "Attention", .inputs = {none, v, v}, .outputs = {none});
}

TEST(bad_attention_is_refused)
{
    Host *x = ZEROS(1, 2, 3, 4), *joined = ZEROS(1, 3, 8), *cache = ZEROS(5, 2);
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "q_num_heads", .type = "Attention",
                      .inputs = {joined, joined, joined});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "no multiple", .type = "Attention",
                      .inputs = {ZEROS(1, 3, 3, 4), x, x});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "attn_mask", .type = "Attention",
                      .inputs = {x, x, x, ZEROS(3, 4)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "past_value", .type = "Attention",
                      .inputs = {x, x, x, NULL, x});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "cannot rotate 6", .type = "RotaryEmbedding",
                      .inputs = {x, cache, cache},
                      .attributes = {{"rotary_embedding_dim", FK_INTS(6)}});
    EXPECT_OP_FAULT("RotaryEmbedding",
                    .inputs = {x, cache, cache, HOST(FK_TYPE_INT64, DIMS(1, 3), 0, 1, 5)});
}

/* Einsum ------------------------------------------------------------------------------------- */

#define EINSUM(equation) .type = "Einsum", .attributes = {TEXT("equation", equation)}

TEST(einsum_takes_empty_and_many_operands)
{
    EXPECT_OP(EINSUM("ij,jk"), .inputs = {ZEROS(2, 0), ZEROS(0, 3)}, .outputs = {ZEROS(2, 3)});
    EXPECT_OP(EINSUM("i,i->"), .inputs = {ZEROS(0), FLOAT_LIST(7)},
              .outputs = {new_host(F32, SCALAR_DIMS)});
    EXPECT_OP(EINSUM("...i->i"), .inputs = {filled(DIMS(2, 3, 1), 1)}, .outputs = {FLOAT_LIST(6)});
    Host *v = INT64_LIST(1, 2), *cube = filled(DIMS(2, 2, 2, 2, 2, 2, 2, 2), 1);
    EXPECT_OP(EINSUM("a,b,c,d,e,a,b,c,d,e"), .inputs = {v, v, v, v, v, v, v, v, v, v},
              .outputs = {INTEGER(3125)});
    EXPECT_OP(EINSUM("abcdefgh,abcdefgh->abcdefg"), .inputs = {cube, cube},
              .outputs = {filled(DIMS(2, 2, 2, 2, 2, 2, 2), 2)});
}

TEST(bad_equations_are_refused)
{
    Host *x = ZEROS(2, 3);
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "malformed at '..j'", EINSUM("i..j"), .inputs = {x});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "2 operands", EINSUM("ij,"), .inputs = {x});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "'i' twice", EINSUM("ij->ii"), .inputs = {x});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "'K', which no input", EINSUM("ij->K"), .inputs = {x});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "names 1 of", EINSUM("i"), .inputs = {x});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "no diagonal", EINSUM("ii"), .inputs = {x});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "'j' has size 2", EINSUM("ij,jk"), .inputs = {x, x});
    EXPECT_OP_REFUSAL(FK_ERROR_LIMIT, "rank", EINSUM("ab,cd,ef,gh,ij"), .inputs = {x, x, x, x, x});
}

/* Signals ------------------------------------------------------------------------------------ */

/* The spectrum of one impulse is a root of unity at each bin. */
static void expect_spectrum_of_impulse(int length, Config config)
{
    int place = length / 3;
    Host *x = ZEROS(1, length, 1), *y = ZEROS(1, length, 2);
    x->values[place] = 1;
    for (size_t bin = 0; bin < (size_t)length; bin++) {
        double angle = -4 * acos(0) * (double)bin * place / length;
        y->values[2 * bin] = cos(angle);
        y->values[2 * bin + 1] = sin(angle);
    }
    EXPECT_OP(.type = "DFT", .inputs = {x}, .config = &config, .outputs = {y}, .absolute = 2e-6);
}

TEST(long_transforms_are_accurate)
{
    expect_spectrum_of_impulse(65536, next_config());
    expect_spectrum_of_impulse(4099, next_config());
    expect_spectrum_of_impulse(26, (Config){FK_TARGET_ES300, .limits.loop_iterations = 50});
}

TEST(signals_may_be_empty)
{
    EXPECT_OP(.type = "DFT", .inputs = {ZEROS(0, 4, 1)}, .outputs = {ZEROS(0, 4, 2)});
    EXPECT_OP(.type = "DFT", .inputs = {ZEROS(2, 0, 1), INTEGER(3)}, .outputs = {ZEROS(2, 3, 2)});
    EXPECT_OP(.type = "STFT", .inputs = {ZEROS(0, 6, 1), INTEGER(2), ZEROS(4)},
              .outputs = {ZEROS(0, 2, 3, 2)});
    EXPECT_OP(.type = "HannWindow", .inputs = {INTEGER(0)}, .outputs = {ZEROS(0)});
}

TEST(bad_signals_are_refused)
{
    Host *x = ZEROS(1, 4, 1);
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "size 1 or 2", .type = "DFT", .inputs = {ZEROS(1, 4, 3)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "the last", .type = "DFT", .opset = 20,
                      .inputs = {x, NULL, INTEGER(-1)});
    EXPECT_OP_REFUSAL(FK_ERROR_LIMIT, "dft_length", .type = "DFT", .inputs = {x, INTEGER(1e12)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "frame_step", .type = "STFT", .inputs = {x, INTEGER(0)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "longer than", .type = "STFT",
                      .inputs = {x, INTEGER(1), ZEROS(5)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "size", .type = "HannWindow", .inputs = {INTEGER(-1)});
    EXPECT_OP_REFUSAL(
        FK_ERROR_ARGUMENT, "half the sample rate", .type = "MelWeightMatrix",
        .inputs = {INTEGER(8), INTEGER(16), INTEGER(8000), FLOAT_LIST(0), FLOAT_LIST(1e30)});
}

SUITE(cmocka_unit_test(an_lstm_with_the_batch_first_agrees_with_the_cpu),
      cmocka_unit_test(steps_share_their_programs),
      cmocka_unit_test(an_empty_sequence_ends_in_zeros),
      cmocka_unit_test(bad_recurrent_layers_are_refused), cmocka_unit_test(a_query_may_see_no_key),
      cmocka_unit_test(bad_attention_is_refused),
      cmocka_unit_test(einsum_takes_empty_and_many_operands),
      cmocka_unit_test(bad_equations_are_refused), cmocka_unit_test(long_transforms_are_accurate),
      cmocka_unit_test(signals_may_be_empty), cmocka_unit_test(bad_signals_are_refused))
