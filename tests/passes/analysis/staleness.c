/* Analyses are computed when they are asked for and stale, and at no other time. No GL. */
#include "generate/generation.h"
#include "passes/analysis/analysis.h"
#include "passes/tools/validate.h"
#include "passes/tools/walk.h"
#include "support/support.h"

static const char source[] = "float total;\n"
                             "float note(float x) { total += x; return x; }\n"
                             "float relay(float x) { return note(x); }\n"
                             "float process() { float x = relay(A()); return x + total; }";

static fk_error inspect(void (*look)(Module *module, void *user))
{
    Case test = {.source = source, .inputs = {{.shape = FK_SHAPE(4)}}, .unchecked = true};
    fk_generate_desc desc = describe_case(&test, FK_TARGET_ES300);
    fk_error error = {0};
    fk_generation_inspect(&desc, (Purpose){0}, look, NULL, &error);
    return error;
}

static Function *named(Module *module, const char *name)
{
    fk_require_of_all(module, SURVEY);
    Function *function = module->functions;
    while (strcmp(function->name->text, name) != 0)
        function = function->next;
    return function;
}

static void ask_twice(Module *module, void *user)
{
    (void)user;
    Function *note = named(module, "note");
    assert_int_equal(note->params[0]->reads, 2);
    note->params[0]->reads = 99;
    fk_require(module, note, SURVEY);
    assert_int_equal(note->params[0]->reads, 99);
    fk_mark_stale(module, note, SURVEY);
    fk_require(module, note, SURVEY);
    assert_int_equal(note->params[0]->reads, 2);
}

TEST(a_survey_is_made_again_only_once_it_is_stale)
{
    assert_int_equal(inspect(ask_twice).status, FK_OK);
}

static void drop_effect(Module *module, void *user)
{
    (void)user;
    Function *note = named(module, "note"), *relay = named(module, "relay");
    assert_true(relay->has_effects);
    note->body = note->body->next;
    fk_mark_stale(module, note, SURVEY);
    fk_require_of_all(module, SURVEY);
    assert_false(relay->has_effects);
}

TEST(callers_learn_what_a_callee_no_longer_does)
{
    assert_int_equal(inspect(drop_effect).status, FK_OK);
}

static void change_in_secret(Module *module, void *user)
{
    (void)user;
    Function *note = named(module, "note");
    note->body = note->body->next;
    fk_require(module, note, SURVEY);
}

TEST(a_debug_build_catches_a_change_that_is_not_owned_up_to)
{
    ASSERT_CONTAINS(inspect(change_in_secret).message,
                    VALIDATES ? "'note' has changed, but its survey is not marked stale" : "");
}

static void fill_table(Module *module, void *user)
{
    (void)user;
    static const char keys[5000];
    TABLE(int) table = {0};
    assert_int_equal(TABLE_GET(table, keys), 0);
    for (int i = 0; i < (int)sizeof keys; i += 2) {
        TABLE_SET(module->job, table, &keys[i], -1);
        TABLE_SET(module->job, table, &keys[i], i + 1);
    }
    for (int i = 0; i < (int)sizeof keys; i++)
        assert_int_equal(TABLE_GET(table, &keys[i]), i % 2 ? 0 : i + 1);
}

TEST(a_table_keeps_its_values_as_it_grows)
{
    assert_int_equal(inspect(fill_table).status, FK_OK);
}

SUITE(cmocka_unit_test(a_survey_is_made_again_only_once_it_is_stale),
      cmocka_unit_test(callers_learn_what_a_callee_no_longer_does),
      cmocka_unit_test(a_debug_build_catches_a_change_that_is_not_owned_up_to),
      cmocka_unit_test(a_table_keeps_its_values_as_it_grows))
