/* random(key, counter): the same bits everywhere, their quality, and kernels that use its name. */
#include <string.h>

#include "support/support.h"

#define RANDOM "float process() { return random(A(), B()); }"

/* The algorithm of docs/routines.md, in integers. */
static float random_on_cpu(int32_t key, int32_t counter)
{
    uint32_t k = (uint32_t)key, c = (uint32_t)counter;
    uint32_t s[14] = {(k >> 12) - 579, (c >> 12) - 2942, k - 967, c - 1451};
    uint32_t tweaks[2] = {((k >> 24) ^ 128) + 2403, ((c >> 24) ^ 128) + 1569};
    for (int i = 0; i < 10; i++) {
        uint32_t product = (s[i + 2] % 4096) * (s[i + 3] % 4096);
        s[i + 4] = (s[i] + tweaks[i % 2] + product - 3 * (product >> 12)) % 4096;
    }
    return (float)(s[13] * 4096 + s[12]) / 16777216;
}

/* The same bits ------------------------------------------------------------------------------- */

typedef struct Pairs {
    int32_t *keys, *counters;
    size_t count;
} Pairs;

static Pairs room_for(size_t count)
{
    return (Pairs){test_memory(count * sizeof(int32_t)), test_memory(count * sizeof(int32_t)), 0};
}

static void add_pair(Pairs *pairs, uint32_t key, uint32_t counter)
{
    pairs->keys[pairs->count] = (int32_t)key;
    pairs->counters[pairs->count++] = (int32_t)counter;
}

static Case case_of(Pairs pairs)
{
    return (Case){.source = RANDOM,
                  .inputs = {{.ints = pairs.keys, .count = pairs.count},
                             {.ints = pairs.counters, .count = pairs.count}}};
}

/* All pairs of the ints around each power of two and its negative, and then scattered ones. */
static Case hard_case(void)
{
    static const int32_t offsets[] = {-65, -1, 0, 1};
    enum { EDGES = 32 * 2 * COUNT_OF(offsets), SCATTERED = 1 << 15 };
    uint32_t edges[EDGES];
    for (size_t i = 0; i < EDGES; i++)
        edges[i] = ((i / 4 % 2 ? UINT32_MAX : 1U) << (i / 8)) + (uint32_t)offsets[i % 4];
    Pairs pairs = room_for((size_t)EDGES * EDGES + SCATTERED);
    for (size_t i = 0; i < (size_t)EDGES * EDGES; i++)
        add_pair(&pairs, edges[i / EDGES], edges[i % EDGES]);
    for (uint32_t i = 0; i < SCATTERED; i++)
        add_pair(&pairs, i * 2654435761U, i * i * 2246822519U);

    float *expected = test_memory(pairs.count * sizeof *expected);
    for (size_t i = 0; i < pairs.count; i++)
        expected[i] = random_on_cpu(pairs.keys[i], pairs.counters[i]);
    Case test = case_of(pairs);
    test.outputs[0] = (Data){.floats = expected, .count = pairs.count};
    return test;
}

TEST(every_target_gives_the_bits_of_the_cpu)
{
    Case test = hard_case();
    expect_run(&test, HERE);
    test.storage = FK_STORAGE_F32_IN_RGBA8;
    expect_run(&test, HERE);
}

TEST(no_option_changes_the_bits)
{
    const Case plain = hard_case();
    Case tests[] = {plain, plain, plain, plain};
    tests[0].unchecked = true;
    tests[1].safe = true;
    tests[2].passes = FK_PASSES_MINIMAL;
    tests[3].passes = FK_PASSES_INLINE_ALL;
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        expect_run(&tests[i], HERE);
}

TEST(constant_arguments_give_the_same_bits)
{
    for (fk_passes passes = FK_PASSES_DEFAULT; passes <= FK_PASSES_INLINE_ALL; passes++)
        EXPECT(.source =
                   "float process(int idx[1]) {\n"
                   "    return float[](random(0, 0), random(-1, 7), random(33554431, -4097),\n"
                   "                   random(2147483647, -2147483647 - 1),\n"
                   "                   random(5, idx[0]))[idx[0]];\n"
                   "}",
               .shape = FK_SHAPE(5), .passes = passes,
               .outputs = {{FLOATS(random_on_cpu(0, 0), random_on_cpu(-1, 7),
                                   random_on_cpu(33554431, -4097),
                                   random_on_cpu(INT32_MAX, INT32_MIN), random_on_cpu(5, 4))}});
}

/* Where ints are floats, a division is inexact. And a loop would spend the driver's budget. */
TEST(it_neither_divides_nor_loops)
{
    const char *shader = GENERATE(FK_TARGET_ES100, .shape = FK_SHAPE(4),
                                  .source = "float process(int i[1]) { return random(i[0], 1); }");
    const char *start = strstr(shader, "float fk_random_step("), *end = strstr(shader, " process(");
    assert_true(start && end && start < end);
    const char *routines = test_format("%.*s", (int)(end - start), start);
    ASSERT_CONTAINS(routines, "float random(");
    ASSERT_LACKS(routines, "/");
    ASSERT_LACKS(routines, "for ");
    EXPECT_VALID(.source = RANDOM, .inputs = {{INTS(1)}, {INTS(2)}});
}

/* Quality ------------------------------------------------------------------------------------- */

enum { BITS = 24, SAMPLES = 1 << 15, CELLS = 1 << 10 };

/* In standard deviations. Chance would put one of the 9,900 figures beyond it very rarely. */
static const double MOST_DEVIATION = 5.5;

static void assert_likely(double deviation, const char *what, const char *where)
{
    if (!(fabs(deviation) < MOST_DEVIATION))
        fail_msg("%s, %s: %.1f standard deviations off", what, where, deviation);
}

/* The device's numbers, as integers of 24 bits. */
static const uint32_t *draw(Pairs pairs)
{
    Case test = case_of(pairs);
    Data outputs[MAX_CASE_ITEMS];
    fk_error error = {0};
    run_case(&test, test_device(last_target()), outputs, &error);
    ASSERT_OK(&error);
    uint32_t *numbers = test_memory(pairs.count * sizeof *numbers);
    for (size_t i = 0; i < pairs.count; i++) {
        float scaled = outputs[0].floats[i] * (1 << BITS);
        if (!(scaled >= 0 && scaled < (1 << BITS) && scaled == floorf(scaled)))
            fail_msg("%.9g is no multiple of 2^-24 in [0, 1)", outputs[0].floats[i]);
        numbers[i] = (uint32_t)scaled;
    }
    return numbers;
}

/* Chi-square over the ten bits from `shift` up. */
static double unevenness(const uint32_t *numbers, size_t count, int shift)
{
    int cells[CELLS] = {0};
    for (size_t i = 0; i < count; i++)
        cells[(numbers[i] >> shift) % CELLS]++;
    double expected = (double)count / CELLS, sum = 0;
    for (int i = 0; i < CELLS; i++)
        sum += (cells[i] - expected) * (cells[i] - expected) / expected;
    return (sum - (CELLS - 1)) / sqrt(2.0 * (CELLS - 1));
}

static void assert_uniform(const uint32_t *numbers, size_t count, const char *what,
                           const char *where)
{
    for (int shift = 0; shift <= 14; shift += 7)
        assert_likely(unevenness(numbers, count, shift), what, where);
    for (int bit = 0; bit < BITS; bit++) {
        size_t ones = 0;
        for (size_t i = 0; i < count; i++)
            ones += numbers[i] >> bit & 1;
        assert_likely((2.0 * (double)ones - (double)count) / sqrt((double)count), what, where);
    }
}

static void assert_independent(const uint32_t *a, const uint32_t *b, const char *where)
{
    static uint32_t flips[SAMPLES], differences[SAMPLES], squares[SAMPLES];
    double sum = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        flips[i] = a[i] ^ b[i];
        differences[i] = a[i] - b[i];
        /* A cell of a 32 x 32 grid by the highest bits, above another by the lowest. */
        squares[i] = (a[i] >> 19) << 15 | (b[i] >> 19) << 10 | (a[i] % 32) << 5 | b[i] % 32;
        sum += (ldexp(a[i], -BITS) - 0.5) * (ldexp(b[i], -BITS) - 0.5);
    }
    assert_uniform(flips, SAMPLES, "avalanche", where);
    assert_likely(unevenness(differences, SAMPLES, 0), "low bits of the difference", where);
    assert_likely(unevenness(differences, SAMPLES, 14), "high bits of the difference", where);
    assert_likely(unevenness(squares, SAMPLES, 0), "pairs of low bits", where);
    assert_likely(unevenness(squares, SAMPLES, 10), "pairs of high bits", where);
    assert_likely(12 * sum / sqrt(SAMPLES), "correlation", where);
}

TEST(numbers_are_uniform_along_keys_counters_and_both)
{
    enum { COUNT = 1 << 18 };
    static const char *const names[] = {"keys", "counters", "a grid", "a diagonal", "high bits"};
    Pairs pairs = room_for(COUNT_OF(names) * COUNT);
    for (size_t way = 0; way < COUNT_OF(names); way++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            const uint32_t ways[][2] = {
                {i, 0}, {0, i}, {i / 512, i % 512}, {i, i}, {i / 512 << 23, i % 512 << 23}};
            add_pair(&pairs, ways[way][0], ways[way][1]);
        }
    }
    const uint32_t *numbers = draw(pairs);
    for (size_t way = 0; way < COUNT_OF(names); way++)
        assert_uniform(numbers + way * COUNT, COUNT, "uniformity", names[way]);
}

typedef struct Move {
    int64_t key, counter;
} Move;

/* Compares `keys` streams of small counters with the same after each move, and with key and counter
 * swapped. The counters start where swapping leads to no other sample, which would count twice. */
static void expect_moves_to_matter(uint32_t keys, uint32_t first_counter)
{
    static const Move others[] = {{0, 0},   {1, -1},  {1, 1},    {1, -2},   {1, 2},    {-1, 4096},
                                  {640, 0}, {641, 0}, {1920, 0}, {3840, 0}, {1920, 1}, {0, 3}};
    enum { MOVES = COUNT_OF(others) + 64 };
    Move moves[MOVES];
    memcpy(moves, others, sizeof others);
    for (size_t bit = 0; bit < 32; bit++) {
        moves[COUNT_OF(others) + bit] = (Move){.key = 1LL << bit};
        moves[COUNT_OF(others) + 32 + bit] = (Move){.counter = 1LL << bit};
    }
    Pairs pairs = room_for((size_t)(MOVES + 1) * SAMPLES);
    for (const Move *move = moves; move < moves + MOVES; move++)
        for (uint32_t i = 0; i < SAMPLES; i++)
            add_pair(&pairs, i % keys + (uint32_t)move->key,
                     first_counter + i / keys + (uint32_t)move->counter);
    for (size_t i = 0; i < SAMPLES; i++)
        add_pair(&pairs, (uint32_t)pairs.counters[i], (uint32_t)pairs.keys[i]);
    const uint32_t *numbers = draw(pairs);
    for (size_t i = 1; i < MOVES; i++)
        assert_independent(numbers, numbers + i * SAMPLES,
                           test_format("%u keys, moved by (%lld, %lld)", keys,
                                       (long long)moves[i].key, (long long)moves[i].counter));
    assert_independent(numbers, numbers + (size_t)MOVES * SAMPLES,
                       test_format("%u keys, swapped", keys));
}

TEST(neighbours_are_independent)
{
    expect_moves_to_matter(1, 1);
    expect_moves_to_matter(128, 128);
    expect_moves_to_matter(SAMPLES, 0);
    /* The weakest counter: it makes two of the first limbs 0. */
    expect_moves_to_matter(SAMPLES, (2942 - 1697) * 4096 + 1451);
}

/* A stream that is another one shifted, by any amount, shares runs of numbers with it. */
TEST(no_stream_is_its_neighbours_shifted)
{
    enum { LENGTH = 1 << 16, KEYS = 4 };
    Pairs pairs = room_for((size_t)KEYS * LENGTH);
    for (uint32_t i = 0; i < KEYS * LENGTH; i++)
        add_pair(&pairs, i / LENGTH, i % LENGTH);
    const uint32_t *numbers = draw(pairs);
    uint32_t *after = test_memory(sizeof *after << BITS); /* the next number, plus one */
    for (size_t i = 0; i + 1 < pairs.count; i++) {
        assert_int_not_equal(after[numbers[i]], numbers[i + 1] + 1);
        after[numbers[i]] = numbers[i + 1] + 1;
    }
}

/* Its name ------------------------------------------------------------------------------------ */

TEST(a_kernel_may_have_its_own_random)
{
    static const char *const sources[] = {
        "float random(int a, int b) { return 7.0; } float process() { return random(1, 2); }",
        "int random(int a, int b) { return 7; } float process() { return float(random(1, 2)); }",
        ("float random(int a, int b); float process() { return random(1, 2); }\n"
         "float random(int a, int b) { return 7.0; }"),
        "float random(vec2 at) { return at.y; } float process() { return random(vec2(1, 7)); }",
        "float random() { return 7.0; } float process() { return random(); }",
        "const float random = 7.0; float process() { return random; }",
        "float process() { float random = 7.0; return random; }",
        "struct random { int a, b; }; float process() { return float(random(1, 7).b); }",
        "void process(out float random) { random = 7.0; }",
        "#define random(a, b) 7.0\nfloat process() { return random(1, 2); }",
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        EXPECT(.source = sources[i], .shape = FK_SHAPE(1), .outputs = {{FLOATS(7)}},
               .targets = ON_ES100);
    EXPECT(.source = "float random(float x) { return random(3, 4) * x; }\n"
                     "float process() { return random(2.0); }",
           .shape = FK_SHAPE(1), .outputs = {{FLOATS(2 * random_on_cpu(3, 4))}});
}

TEST(an_input_or_a_parameter_may_be_named_random)
{
    EXPECT(.source = "float process() { return random(1, 0) + random() + random_clamp(9, 9); }",
           .inputs = {{FLOATS(1, 2, 30, 400), .shape = FK_SHAPE(2, 2), .name = "random"}},
           .outputs = {{FLOATS(431, 432, 460, 830)}});
    EXPECT(.source = "uniform float random; float process() { return random; }",
           .shape = FK_SHAPE(1), .settings = {{"random", NUMBERS(7)}}, .outputs = {{FLOATS(7)}});
}

TEST(a_library_may_have_its_own_random)
{
    static const char *const libraries[] = {
        "float random(int a, int b) { return 7.0; } float f() { return random(1, 2); }",
        "float f() { return random(vec2(7)); } float random(vec2 at) { return at.x; }",
        "const float random = 7.0; float f() { return random; }",
    };
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        fk_error error = {0};
        fk_registry *registry = fk_registry_create(NULL, &error);
        fk_registry_add(registry, &(fk_library_desc){.source = libraries[i]}, &error);
        ASSERT_OK(&error);
        EXPECT(.source = "float process() { return f(); }", .registry = registry,
               .shape = FK_SHAPE(1), .outputs = {{FLOATS(7)}}, .targets = ON_ES100);
        fk_registry_destroy(registry);
    }
}

static fk_layout layout_with(const char *value)
{
    Case test = {.source = test_format("void main() { outputColor = vec4(%s); }", value),
                 .shape = FK_SHAPE(4, 6, 3)};
    fk_generate_desc desc = describe_case(&test, FK_TARGET_ES300);
    fk_error error = {0};
    fk_shader *shader = fk_generate(&desc, &error);
    ASSERT_OK(&error);
    fk_layout layout = shader->outputs[0].spec.layout;
    fk_shader_destroy(shader);
    return layout;
}

TEST(it_is_none_of_the_references_routines)
{
    assert_int_equal(layout_with("random(int(gl_FragCoord.x), 0)"), FK_LAYOUT_IMAGE);
    assert_int_equal(layout_with("decode(gl_FragCoord)"), FK_LAYOUT_UNPACKED);
}

SUITE(cmocka_unit_test(every_target_gives_the_bits_of_the_cpu),
      cmocka_unit_test(no_option_changes_the_bits),
      cmocka_unit_test(constant_arguments_give_the_same_bits),
      cmocka_unit_test(it_neither_divides_nor_loops),
      cmocka_unit_test(numbers_are_uniform_along_keys_counters_and_both),
      cmocka_unit_test(neighbours_are_independent),
      cmocka_unit_test(no_stream_is_its_neighbours_shifted),
      cmocka_unit_test(a_kernel_may_have_its_own_random),
      cmocka_unit_test(an_input_or_a_parameter_may_be_named_random),
      cmocka_unit_test(a_library_may_have_its_own_random),
      cmocka_unit_test(it_is_none_of_the_references_routines))
