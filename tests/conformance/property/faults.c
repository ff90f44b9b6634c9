/* Under default settings a random kernel gives the values of an interpreter, or an error exactly
 * when the interpreter finds a fault.
 *
 * FRAGKIT_SEED is the first seed, and FRAGKIT_SEEDS how many are run on the driver. */
#include <stdio.h>
#include <string.h>

#include "generate/traits.h"
#include "program.h"

enum { DEFAULT_SEEDS = 24, GENERATED_PER_RUN = 50, MAX_SIZE = 1200, LANES = 3 };
enum { ROWS = 3, COLUMNS = 6, COUNT = ROWS * COLUMNS, TABLE_COUNT = TABLE_ROWS * TABLE_COLUMNS };

/* One kernel meets all of these in turn, so that what was proved of one run is tried on the next.
 */
typedef struct Occasion {
    int parameter, data;
} Occasion;

static const Occasion occasions[] = {{1, 0}, {2, 0}, {2, 1}, {5, 1}, {-3, 2}, {0, 0}, {1, 0}};

typedef struct Outcome {
    float input[COUNT], table[TABLE_COUNT], output[COUNT];
    const char *faults[COUNT]; /* the first of each element, or NULL */
    int first_faulty;          /* -1 if there is none */
} Outcome;

typedef struct Trial {
    Case test;
    Outcome outcomes[COUNT_OF(occasions)];
} Trial;

/* False if a number grew too large to be sure of. */
static bool interpret_all(const Program *program, Occasion occasion, Outcome *outcome)
{
    for (int i = 0; i < COUNT; i++)
        outcome->input[i] = (float)(i * 7 % (2 + 4 * occasion.data) + 1 - 2 * occasion.data);
    for (int i = 0; i < TABLE_COUNT; i++)
        outcome->table[i] = (float)((i * 5 + occasion.data) % 13 - 3);
    Data table = {.floats = outcome->table, .shape = FK_SHAPE(TABLE_ROWS, TABLE_COLUMNS)};
    outcome->first_faulty = -1;
    for (int i = COUNT - 1; i >= 0; i--) {
        Given given = {outcome->input[i],
                       {i / COLUMNS, i % COLUMNS},
                       &table,
                       occasion.parameter,
                       &outcome->faults[i]};
        if (!interpret_program(program, given, &outcome->output[i]))
            return false;
        outcome->first_faulty = outcome->faults[i] ? i : outcome->first_faulty;
    }
    return true;
}

static Trial *make_trial(uint64_t seed)
{
    static const int shape[] = {ROWS, COLUMNS}, table[] = {TABLE_ROWS, TABLE_COLUMNS};
    static const fk_layout layouts[] = {FK_LAYOUT_AUTO, FK_LAYOUT_UNPACKED, FK_LAYOUT_PACKED,
                                        FK_LAYOUT_UNPACKED, FK_LAYOUT_PACKED4};
    const Program *program = random_risky_program(seed, LANES);
    Trial *trial = test_memory(sizeof *trial);
    for (size_t i = 0; i < COUNT_OF(occasions); i++)
        if (program->size > MAX_SIZE || !interpret_all(program, occasions[i], &trial->outcomes[i]))
            return NULL;
    trial->test = (Case){.source = print_program(program),
                         .name = test_format("risky-seed-%llu", (unsigned long long)seed),
                         .inputs = {{.shape = {shape, 2}}, {.shape = {table, 2}}},
                         .shape = {shape, 2},
                         .layout = layouts[seed % COUNT_OF(layouts)],
                         .passes = (fk_passes)(seed / 3 % 7 < 2 ? seed / 3 % 7 + 1 : 0)};
    return trial;
}

/* So that the tests cannot pass by having nothing of one kind to look at. */
typedef struct Tally {
    int clean, refused, faulty;
} Tally;

static void for_each_trial(uint64_t count, void (*check)(const Trial *, uint64_t seed, Tally *))
{
    Tally tally = {0};
    for (uint64_t seed = seed_setting("FRAGKIT_SEED", 1), left = count; left > 0; seed++) {
        const Trial *trial = make_trial(seed);
        if (trial)
            check(trial, seed, &tally);
        left -= trial != NULL;
    }
    print_message("%d clean, %d refused at generation, %d faulty at run time\n", tally.clean,
                  tally.refused, tally.faulty);
    assert_true(count < DEFAULT_SEEDS || (tally.clean && tally.refused && tally.faulty));
}

static void insist(bool holds, const Trial *trial, size_t occasion, const char *what,
                   const fk_error *error)
{
    if (holds)
        return;
    fprintf(stderr, "%s", trial->test.source);
    fail_msg("%s, on occasion %zu: %s\n%s", trial->test.name, occasion, what, error->message);
}

static const char *position_of(int element)
{
    return test_format(", computing output [%d, %d]\n", element / COLUMNS, element % COLUMNS);
}

/* What is certain holds whatever the data, though these may bring an earlier fault. */
static void judge_refusal(const Trial *trial, const fk_error *error)
{
    insist(error->status == FK_ERROR_CHECK, trial, 0, "it is not generated", error);
    for (size_t i = 0; i < COUNT_OF(occasions); i++) {
        bool is_true = false;
        for (int element = 0; element < COUNT; element++)
            is_true |=
                trial->outcomes[i].faults[element] && strstr(error->message, position_of(element));
        insist(is_true, trial, i, "a false alarm at generation", error);
    }
}

static void judge_proof(const Trial *trial, uint64_t seed, Tally *tally)
{
    fk_error error = {0};
    fk_generate_desc desc = describe_case(&trial->test, (fk_target)(FK_TARGET_ES100 + seed % 3));
    fk_shader *shader = fk_generate(&desc, &error);
    if (!shader) {
        judge_refusal(trial, &error);
        tally->refused++;
        return;
    }
    Doubts doubts = fk_shader_traits(shader)->doubts;
    fk_shader_destroy(shader);
    bool is_faulty = false;
    for (size_t i = 0; i < COUNT_OF(occasions); i++) {
        bool faults = trial->outcomes[i].first_faulty >= 0;
        is_faulty |= faults;
        insist(!faults || doubts.kinds, trial, i, "a fault is ruled out", &error);
        for (size_t k = 0; k < i; k++) {
            unsigned changed = (occasions[i].data != occasions[k].data ? FROM_DATA : 0) |
                               (occasions[i].parameter != occasions[k].parameter) * FROM_PARAMETERS;
            insist((changed & doubts.causes) || faults == (trial->outcomes[k].first_faulty >= 0),
                   trial, i, "a fault has a cause that is overlooked", &error);
        }
    }
    (is_faulty ? &tally->faulty : &tally->clean)[0]++;
}

static void judge_run(const Trial *trial, size_t occasion, const float *found, fk_error *error)
{
    const Outcome *outcome = &trial->outcomes[occasion];
    int first = outcome->first_faulty;
    if (first >= 0) {
        const char *wanted = test_format("%s%s", outcome->faults[first], position_of(first));
        insist(error->status == FK_ERROR_CHECK && strstr(error->message, wanted), trial, occasion,
               wanted, error);
        return;
    }
    insist(error->status == FK_OK, trial, occasion, "a false alarm", error);
    for (int i = 0; i < COUNT; i++)
        insist(found[i] == outcome->output[i], trial, occasion,
               test_format("element %d is %g, not %g", i, found[i], outcome->output[i]), error);
}

static void run_trial(const Trial *trial, uint64_t seed, Tally *tally)
{
    const Case *test = &trial->test;
    fk_device *device = test_device((fk_target)(FK_TARGET_ES100 + seed % last_target()));
    fk_error error = {0};
    fk_tensor *a = fk_tensor_create(device, &(fk_tensor_desc){.shape = test->shape}, &error);
    fk_tensor *b =
        fk_tensor_create(device, &(fk_tensor_desc){.shape = test->inputs[1].shape}, &error);
    fk_kernel *kernel = fk_kernel_create(device,
                                         &(fk_kernel_desc){.source = test->source,
                                                           .inputs = FK_NAMES("A", "B"),
                                                           .passes = test->passes},
                                         &error);
    ASSERT_OK(&error);
    /* Mesa's ES 2.0 draws no floats, so it has one value a texel. */
    fk_layout layout = last_target() == FK_TARGET_ES100 ? FK_LAYOUT_AUTO : test->layout;
    fk_run_desc run = {FK_TENSORS(a, b), .output = {.shape = test->shape, .layout = layout}};
    for (size_t i = 0; i < COUNT_OF(occasions); i++, error = (fk_error){0}) {
        const Outcome *outcome = &trial->outcomes[i];
        fk_tensor_write(a, outcome->input, sizeof outcome->input, &error);
        fk_tensor_write(b, outcome->table, sizeof outcome->table, &error);
        fk_kernel_set_int(kernel, "k", occasions[i].parameter, &error);
        fk_tensor *result = fk_kernel_run(kernel, &run, &error);
        if (!result) {
            judge_refusal(trial, &error);
            tally->refused++;
            break;
        }
        float found[COUNT];
        fk_tensor_read(result, found, sizeof found, &error);
        fk_tensor_destroy(result);
        judge_run(trial, i, found, &error);
        (error.status ? &tally->faulty : &tally->clean)[0]++;
    }
    fk_kernel_destroy(kernel);
    fk_tensor_destroy(a);
    fk_tensor_destroy(b);
}

TEST(a_run_gives_the_values_or_the_first_fault)
{
    for_each_trial(seed_setting("FRAGKIT_SEEDS", DEFAULT_SEEDS), run_trial);
}

/* With no driver to wait for, many more can be tried. */
TEST(the_prover_neither_misses_a_fault_nor_makes_one_up)
{
    for_each_trial(seed_setting("FRAGKIT_SEEDS", DEFAULT_SEEDS) * GENERATED_PER_RUN, judge_proof);
}

SUITE(cmocka_unit_test(a_run_gives_the_values_or_the_first_fault),
      cmocka_unit_test(the_prover_neither_misses_a_fault_nor_makes_one_up))
