/* A term that has been brought into its normal form has the value of the expression that it came
 * from, overflow and negative numbers included, and lies within its range. */
#include "passes/vectorise/terms.h"
#include "support/support.h"

#include "generate/generation.h"

enum { LEAVES = 4, STEPS = 24, SAMPLES = 24, ROUNDS = 3000 };

/* One int, as a term and as its value in each sample. */
typedef struct Known {
    Term *term;
    int32_t values[SAMPLES];
} Known;

typedef struct Batch {
    Terms terms;
    uint64_t state;
    Known known[LEAVES + STEPS];
    int count;
} Batch;

static uint32_t below(Batch *batch, uint64_t limit)
{
    batch->state = batch->state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((batch->state >> 24) % limit);
}

static int32_t apply(TokenKind op, int32_t a, int32_t b)
{
    switch (op) {
    case TOKEN_PLUS: return (int32_t)((uint32_t)a + (uint32_t)b);
    case TOKEN_MINUS: return (int32_t)((uint32_t)a - (uint32_t)b);
    case TOKEN_STAR: return (int32_t)((uint32_t)a * (uint32_t)b);
    case TOKEN_SLASH: return a / b;
    case TOKEN_PERCENT: return a % b;
    case TOKEN_BIT_AND: return a & b;
    case TOKEN_SHIFT_LEFT: return (int32_t)((uint32_t)a << b);
    case TOKEN_SHIFT_RIGHT: return (int32_t)floor(ldexp(a, -b));
    case TOKEN_LESS: return a < b ? a : b; /* stands for min */
    default: return a > b ? a : b;
    }
}

static TokenKind operator_of(const Expr *node)
{
    if (node->kind == EXPR_BUILTIN)
        return node->builtin == BUILTIN_MIN ? TOKEN_LESS : TOKEN_GREATER;
    return node->kind == EXPR_CALL ? TOKEN_SLASH : node->op;
}

/* Terms come after their arguments, and the leaves are the first. */
static void check_sample(const Batch *batch, int sample, int32_t *values)
{
    for (size_t i = 0; i < batch->terms.all.count; i++) {
        const Term *term = batch->terms.all.items[i];
        if (i < LEAVES)
            values[i] = batch->known[i].values[sample];
        else if (fk_term_is_constant(term))
            values[i] = term->node->value->i;
        else
            values[i] = apply(operator_of(term->node), values[term->args[0]->number],
                              values[term->args[1]->number]);
        assert_true(values[i] >= term->range.low && values[i] <= term->range.high);
    }
    for (int i = 0; i < batch->count; i++)
        assert_int_equal(values[batch->known[i].term->number], batch->known[i].values[sample]);
}

static void add_leaf(Batch *batch)
{
    static const Range ranges[] = {{0, 2},   {0, 3},     {0, 127},
                                   {-5, 40}, {0, 99999}, {INT32_MIN, INT32_MAX}};
    Module *module = batch->terms.module;
    Var *var = fk_var_new(module, fk_name(module->names, "leaf"), TYPE_INT, VAR_LOCAL, NULL);
    Known *leaf = &batch->known[batch->count++];
    Range range = ranges[below(batch, COUNT_OF(ranges))];
    leaf->term = fk_term_leaf(&batch->terms, var, NULL, false);
    leaf->term->range = range;
    for (int i = 0; i < SAMPLES; i++) {
        double any = range.low + below(batch, (uint64_t)(range.high - range.low) + 1);
        leaf->values[i] = (int32_t)(below(batch, 3)   ? any
                                    : below(batch, 2) ? range.low
                                                      : range.high);
    }
}

static Known constant(Batch *batch, int value)
{
    Known known = {fk_term_int(&batch->terms, value), {0}};
    for (int i = 0; i < SAMPLES; i++)
        known.values[i] = value;
    return known;
}

static Known combined(Batch *batch, Known left, TokenKind op, Known right)
{
    Expr node = {EXPR_BINARY, (uint8_t)op, .type = TYPE_INT};
    if (op == TOKEN_LESS || op == TOKEN_GREATER)
        node = (Expr){EXPR_BUILTIN, .type = TYPE_INT,
                      .builtin = op == TOKEN_LESS ? BUILTIN_MIN : BUILTIN_MAX};
    left.term =
        fk_term_simplified(&batch->terms, &node, (Term *[]){left.term, right.term}, 2, TOWARD_ZERO);
    for (int i = 0; i < SAMPLES; i++)
        left.values[i] = apply(op, left.values[i], right.values[i]);
    return left;
}

static Known random_step(Batch *batch)
{
    static const int numbers[] = {1, 2, 3, 4, 4, 4, 6, 8, 12, 255, 256, 65536, 1 << 30};
    static const TokenKind ops[] = {TOKEN_PLUS,  TOKEN_MINUS,   TOKEN_STAR, TOKEN_STAR,
                                    TOKEN_SLASH, TOKEN_PERCENT, TOKEN_LESS, TOKEN_GREATER};
    Known left = batch->known[below(batch, (uint64_t)batch->count)];
    Known other = batch->known[below(batch, (uint64_t)batch->count)];
    Known number = constant(batch, numbers[below(batch, COUNT_OF(numbers))]);
    int bits = 1 + (int)below(batch, 4);
    switch (below(batch, batch->terms.module->target->has_es300_language ? 11 : 8)) {
    case 0: return combined(batch, left, ops[below(batch, 3)], other);
    case 1:
    case 2: return combined(batch, combined(batch, left, TOKEN_STAR, number), TOKEN_PLUS, other);
    case 3: {
        Known whole =
            combined(batch, combined(batch, left, TOKEN_SLASH, number), TOKEN_STAR, number);
        return combined(batch, whole, TOKEN_PLUS, combined(batch, left, TOKEN_PERCENT, number));
    }
    case 8: return combined(batch, left, TOKEN_SHIFT_RIGHT, constant(batch, bits));
    case 9: return combined(batch, left, TOKEN_SHIFT_LEFT, constant(batch, bits));
    case 10: return combined(batch, left, TOKEN_BIT_AND, constant(batch, (1 << bits) - 1));
    default: return combined(batch, left, ops[below(batch, COUNT_OF(ops))], number);
    }
}

static void try_random_terms(Module *module, void *user)
{
    (void)user;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        Batch batch = {.terms.module = module, .state = seed};
        while (batch.count < LEAVES)
            add_leaf(&batch);
        while (batch.count < LEAVES + STEPS) {
            Known next = random_step(&batch);
            batch.known[batch.count++] = next;
        }
        int32_t *values = NEW_ARRAY(module->job, int32_t, batch.terms.all.count);
        for (int sample = 0; sample < SAMPLES; sample++)
            check_sample(&batch, sample, values);
    }
}

static void take_apart_and_join(Module *module, void *user)
{
    (void)user;
    Batch batch = {.terms.module = module};
    add_leaf(&batch);
    Known texel = batch.known[0], four = constant(&batch, 4), row = constant(&batch, 12);
    texel.term->range = (Range){0, 999};

    Known offset = combined(&batch, combined(&batch, texel, TOKEN_STAR, four), TOKEN_PLUS,
                            constant(&batch, 3));
    Known y = combined(&batch, offset, TOKEN_SLASH, row);
    Known x = combined(&batch, offset, TOKEN_PERCENT, row);
    Known again = combined(&batch, combined(&batch, y, TOKEN_STAR, row), TOKEN_PLUS, x);
    assert_ptr_equal(again.term, offset.term);
    assert_ptr_equal(combined(&batch, again, TOKEN_SLASH, four).term, texel.term);
    assert_ptr_equal(combined(&batch, x, TOKEN_PERCENT, four).term, constant(&batch, 3).term);
}

static void with_modules(void (*check)(Module *module, void *user))
{
    for (fk_target target = FK_TARGET_ES100; target <= FK_TARGET_ES300; target++) {
        Case test = {.source = "float process() { return 0.0; }", .shape = FK_SHAPE(1)};
        fk_generate_desc desc = describe_case(&test, target);
        fk_error error = {0};
        fk_generation_inspect(&desc, (Purpose){0}, check, NULL, &error);
        ASSERT_OK(&error);
    }
}

TEST(random_terms_keep_their_values)
{
    with_modules(try_random_terms);
}

TEST(an_offset_taken_apart_and_joined_is_the_same_term)
{
    with_modules(take_apart_and_join);
}

SUITE(cmocka_unit_test(random_terms_keep_their_values),
      cmocka_unit_test(an_offset_taken_apart_and_joined_is_the_same_term))
