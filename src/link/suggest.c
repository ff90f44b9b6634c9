/* The error for a name that nothing declares: the overloads that there are, or the nearest name. */
#include <ctype.h>

#include "glsl/tree/words.h"
#include "link/parts.h"

enum { LONGEST_COMPARED = 48, MOST_OVERLOADS_SHOWN = 6 };

typedef struct Suggestion {
    const char *wanted;
    const char *nearest;
    int distance;
} Suggestion;

static int smallest(int a, int b)
{
    return a < b ? a : b;
}

/* Edits, counted in halves: a change of case is one, and any other edit, a swap too, is two. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = 2 * (i + j);
                continue;
            }
            unsigned char x = (unsigned char)a[i - 1], y = (unsigned char)b[j - 1];
            int change = x == y ? 0 : tolower(x) == tolower(y) ? 1 : 2;
            cost[i][j] =
                smallest(cost[i - 1][j - 1] + change, smallest(cost[i - 1][j], cost[i][j - 1]) + 2);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smallest(cost[i][j], cost[i - 2][j - 2] + 2);
        }
    }
    return cost[a_length][b_length];
}

static void consider(const char *name, void *user)
{
    Suggestion *search = user;
    size_t length = strlen(name), wanted_length = strlen(search->wanted);
    if (length > LONGEST_COMPARED || wanted_length > LONGEST_COMPARED)
        return;
    int distance = edit_distance(search->wanted, (int)wanted_length, name, (int)length);
    bool wins_tie = search->nearest && strcmp(name, search->nearest) < 0;
    if (distance && (distance < search->distance || (distance == search->distance && wins_tie)))
        *search = (Suggestion){search->wanted, name, distance};
}

static bool is_visible(const Kernel *kernel, const Name *name, bool is_called)
{
    if (fk_is_hidden(name))
        return false;
    if (name->keyword >= KEYWORD_FIRST_TYPE || (is_called && name->builtin))
        return true;
    if (!is_called && (name->keyword || fk_map_get(&kernel->scope.front.locals, name) ||
                       fk_map_get(&kernel->scope.interface, name)))
        return true;
    FOR_EACH (const Symbol, symbol, fk_map_get(&kernel->scope.front.globals, name)) {
        if (symbol->kind != (is_called ? SYMBOL_VAR : SYMBOL_FUNCTION))
            return true;
    }
    const Declaration *declaration = fk_map_get(&kernel->linker->registry->declarations, name);
    return declaration && declaration->is_function == is_called;
}

static const char *nearest_name(Kernel *kernel, const Name *name, bool is_called)
{
    /* Up to a third of the name may be wrong; in the shortest, only the case. */
    int allowed = name->length < 3 ? 1 : 2 * (((int)name->length + 1) / 3);
    Suggestion search = {name->text, NULL, allowed + 1};
    for (const Names *table = kernel->module->names; table; table = table->parent) {
        for (uint32_t i = 0; i < table->slot_count; i++) {
            if (table->slots[i] && is_visible(kernel, table->slots[i], is_called))
                consider(table->slots[i]->text, &search);
        }
    }
    (is_called ? kernel->linker->supplier->list : fk_list_supplied)(kernel, consider, &search);
    return search.nearest;
}

static void reject_overload(Unit *unit, const Call *call)
{
    Job *job = unit->front->module->job;
    Text known = {.job = job};
    int count = 0;
    FOR_EACH (const Symbol, symbol, fk_map_get(&unit->front->globals, call->name)) {
        if (symbol->kind != SYMBOL_FUNCTION ||
            (symbol->function->is_trusted && fk_is_hidden(call->name)))
            continue;
        if (count++ < MOST_OVERLOADS_SHOWN)
            fk_putf(&known, "%s%s", count > 1 ? ", " : "; there is ",
                    fk_function_text(job, symbol->function));
    }
    if (!count && !call->name->builtin)
        return;
    for (int i = 0; i < call->count && !count && !known.size; i++) {
        if (call->args[i]->type == TYPE_INT)
            fk_put(&known, "; GLSL ES converts nothing by itself, so write 2.0 or float(i)");
    }
    fk_fail(job, FK_ERROR_TYPE, call->at, "no overload matches %s%s", fk_spell_call(job, call),
            fk_text_string(&known));
}

static bool is_defined_later(const Unit *unit, const Call *call)
{
    int depth = 0;
    for (const Token *token = unit->tokens.tokens; token->kind != TOKEN_END; token++) {
        depth += (token->kind == TOKEN_LEFT_BRACE) - (token->kind == TOKEN_RIGHT_BRACE);
        if (depth == 0 && token->kind == TOKEN_NAME && token[1].kind == TOKEN_NAME &&
            token[1].name == call->name && token[2].kind == TOKEN_LEFT_PAREN)
            return true;
    }
    return false;
}

static void put_inputs(Text *text, const Kernel *kernel)
{
    fk_put(text, kernel->input_count ? "; the inputs are " : "; the kernel was given no inputs");
    for (size_t i = 0; i < kernel->input_count; i++)
        fk_putf(text, "%s%s", i ? ", " : "", kernel->inputs[i].name->text);
}

void fk_reject_name(Unit *unit, const Name *name, const Call *call, Location at)
{
    Kernel *kernel = fk_kernel_of(unit);
    if (call)
        reject_overload(unit, call);
    else if (name->builtin || is_visible(kernel, name, true))
        fk_fail(kernel->job, FK_ERROR_TYPE, at, "'%s' is not a variable", name->text);

    Text hint = {.job = kernel->job};
    const char *nearest = nearest_name(kernel, name, call != NULL);
    if (call && is_defined_later(unit, call))
        fk_put(&hint, "; it is defined further down, so move it up or declare it first");
    else if (nearest)
        fk_putf(&hint, "; did you mean '%s'?", nearest);
    else if (call)
        put_inputs(&hint, kernel);
    fk_fail(kernel->job, call ? FK_ERROR_LINK : FK_ERROR_TYPE, at, "unknown %s '%s'%s",
            call ? "routine" : "name", name->text, fk_text_string(&hint));
}
