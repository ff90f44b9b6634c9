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

typedef struct Trial {
    Terms terms;
    uint64_t state;
    Known known[LEAVES + STEPS];
    int count;
} Trial;

static uint32_t below(Trial *trial, uint64_t limit)
{
    trial->state = trial->state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((trial->state >> 24) % limit);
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
static void check_sample(const Trial *trial, int sample, int32_t *values)
{
    for (size_t i = 0; i < trial->terms.all.count; i++) {
        const Term *term = trial->terms.all.items[i];
        if (i < LEAVES)
            values[i] = trial->known[i].values[sample];
        else if (fk_term_is_constant(term))
            values[i] = term->node->value->i;
        else
            values[i] = apply(operator_of(term->node), values[term->args[0]->number],
                              values[term->args[1]->number]);
        assert_true(values[i] >= term->range.low && values[i] <= term->range.high);
    }
    for (int i = 0; i < trial->count; i++)
        assert_int_equal(values[trial->known[i].term->number], trial->known[i].values[sample]);
}

static void add_leaf(Trial *trial)
{
    static const Range ranges[] = {{0, 2},   {0, 3},     {0, 127},
                                   {-5, 40}, {0, 99999}, {INT32_MIN, INT32_MAX}};
    Module *module = trial->terms.module;
    Var *var = fk_var_new(module, fk_name(module->names, "leaf"), TYPE_INT, VAR_LOCAL, NULL);
    Known *leaf = &trial->known[trial->count++];
    Range range = ranges[below(trial, COUNT_OF(ranges))];
    leaf->term = fk_term_leaf(&trial->terms, var, NULL, false);
    leaf->term->range = range;
    for (int i = 0; i < SAMPLES; i++) {
        double any = range.low + below(trial, (uint64_t)(range.high - range.low) + 1);
        leaf->values[i] = (int32_t)(below(trial, 3)   ? any
                                    : below(trial, 2) ? range.low
                                                      : range.high);
    }
}

static Known constant(Trial *trial, int value)
{
    Known known = {fk_term_int(&trial->terms, value), {0}};
    for (int i = 0; i < SAMPLES; i++)
        known.values[i] = value;
    return known;
}

static Known combined(Trial *trial, Known left, TokenKind op, Known right)
{
    Expr node = {EXPR_BINARY, (uint8_t)op, .type = TYPE_INT};
    if (op == TOKEN_LESS || op == TOKEN_GREATER)
        node = (Expr){EXPR_BUILTIN, .type = TYPE_INT,
                      .builtin = op == TOKEN_LESS ? BUILTIN_MIN : BUILTIN_MAX};
    left.term =
        fk_term_simplified(&trial->terms, &node, (Term *[]){left.term, right.term}, 2, TOWARD_ZERO);
    for (int i = 0; i < SAMPLES; i++)
        left.values[i] = apply(op, left.values[i], right.values[i]);
    return left;
}

static Known random_step(Trial *trial)
{
    static const int numbers[] = {1, 2, 3, 4, 4, 4, 6, 8, 12, 255, 256, 65536, 1 << 30};
    static const TokenKind ops[] = {TOKEN_PLUS,  TOKEN_MINUS,   TOKEN_STAR, TOKEN_STAR,
                                    TOKEN_SLASH, TOKEN_PERCENT, TOKEN_LESS, TOKEN_GREATER};
    Known left = trial->known[below(trial, (uint64_t)trial->count)];
    Known other = trial->known[below(trial, (uint64_t)trial->count)];
    Known number = constant(trial, numbers[below(trial, COUNT_OF(numbers))]);
    int bits = 1 + (int)below(trial, 4);
    switch (below(trial, trial->terms.module->target->has_es300_language ? 11 : 8)) {
    case 0: return combined(trial, left, ops[below(trial, 3)], other);
    case 1:
    case 2: return combined(trial, combined(trial, left, TOKEN_STAR, number), TOKEN_PLUS, other);
    case 3: {
        Known whole =
            combined(trial, combined(trial, left, TOKEN_SLASH, number), TOKEN_STAR, number);
        return combined(trial, whole, TOKEN_PLUS, combined(trial, left, TOKEN_PERCENT, number));
    }
    case 8: return combined(trial, left, TOKEN_SHIFT_RIGHT, constant(trial, bits));
    case 9: return combined(trial, left, TOKEN_SHIFT_LEFT, constant(trial, bits));
    case 10: return combined(trial, left, TOKEN_BIT_AND, constant(trial, (1 << bits) - 1));
    default: return combined(trial, left, ops[below(trial, COUNT_OF(ops))], number);
    }
}

static void try_random_terms(Module *module, void *user)
{
    (void)user;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        Trial trial = {.terms.module = module, .state = seed};
        while (trial.count < LEAVES)
            add_leaf(&trial);
        while (trial.count < LEAVES + STEPS) {
            Known next = random_step(&trial);
            trial.known[trial.count++] = next;
        }
        int32_t *values = NEW_ARRAY(module->job, int32_t, trial.terms.all.count);
        for (int sample = 0; sample < SAMPLES; sample++)
            check_sample(&trial, sample, values);
    }
}

static void take_apart_and_join(Module *module, void *user)
{
    (void)user;
    Trial trial = {.terms.module = module};
    add_leaf(&trial);
    Known texel = trial.known[0], four = constant(&trial, 4), row = constant(&trial, 12);
    texel.term->range = (Range){0, 999};

    Known offset = combined(&trial, combined(&trial, texel, TOKEN_STAR, four), TOKEN_PLUS,
                            constant(&trial, 3));
    Known y = combined(&trial, offset, TOKEN_SLASH, row);
    Known x = combined(&trial, offset, TOKEN_PERCENT, row);
    Known again = combined(&trial, combined(&trial, y, TOKEN_STAR, row), TOKEN_PLUS, x);
    assert_ptr_equal(again.term, offset.term);
    assert_ptr_equal(combined(&trial, again, TOKEN_SLASH, four).term, texel.term);
    assert_ptr_equal(combined(&trial, x, TOKEN_PERCENT, four).term, constant(&trial, 3).term);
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
