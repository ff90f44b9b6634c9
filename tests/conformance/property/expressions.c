/* Making random expressions. They lean on what is easy to get wrong: effects in any operand, calls
 * within calls, and a few variables that are read and written over and over. */
#include <string.h>

#include "maker.h"

/* SplitMix64. */
int below(Maker *maker, int limit)
{
    uint64_t bits = maker->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return (int)((bits ^ (bits >> 31)) % (uint64_t)limit);
}

#define ONE_OF(maker, ...) \
    ((const char *[]){__VA_ARGS__})[below(maker, FK_COUNT(const char *, __VA_ARGS__))]

Node *keep(Maker *maker, Node node)
{
    maker->room -= maker->repeats;
    return memcpy(test_memory(sizeof node), &node, sizeof node);
}

Node *number(Maker *maker, Sort sort, int value)
{
    return NODE(maker, NUMBER, .sort = sort, .number = value);
}

Node *name(Maker *maker, Variable *variable)
{
    return NODE(maker, NAME, .sort = variable->sort, .variable = variable);
}

Node *binary(Maker *maker, Node *left, const char *op, Node *right)
{
    Sort sort = strchr("+-*/%", op[0]) ? left->sort : BOOL;
    return NODE(maker, OPERATOR, .sort = sort, .text = op, .parts = {left, right});
}

Node *assign(Maker *maker, Node *target, const char *op, Node *value)
{
    return NODE(maker, ASSIGN, .sort = target->sort, .text = op, .parts = {target, value});
}

Node *builtin(Maker *maker, const char *function, Node *first, Node *second)
{
    return NODE(maker, BUILTIN, .sort = first->sort, .text = function, .parts = {first, second});
}

Node *member(Maker *maker, Node *record, Sort sort)
{
    int offset = sort == ARRAY ? 2 : sort == FLOAT;
    return NODE(maker, MEMBER, .sort = sort, .text = (const char *[]){"n", "f", "v"}[offset],
                .number = offset, .parts = {record});
}

Node *element(Maker *maker, Node *whole, Node *index)
{
    return NODE(maker, INDEX, .sort = INT, .parts = {whole, index});
}

bool is_visible(const Maker *maker, int position)
{
    for (int i = position + 1; i < maker->scope_count; i++) {
        if (strcmp(maker->scope[i]->name, maker->scope[position]->name) == 0)
            return false;
    }
    return true;
}

Sort random_sort(Maker *maker)
{
    return one_in(maker, 2) ? INT : (Sort)below(maker, VOID);
}

static bool contains(Sort whole, Sort part)
{
    return whole == part || (whole == RECORD && (part == FLOAT || part == ARRAY)) ||
           (part == INT && whole >= VECTOR);
}

static Variable *random_variable(Maker *maker, Sort part, bool is_written)
{
    bool repeats = one_in(maker, 2);
    Variable *chosen = NULL;
    for (int i = 0, candidates = 0; i < maker->scope_count; i++) {
        Variable *variable = maker->scope[i];
        if (!contains(variable->sort, part) || (is_written && variable->is_locked) ||
            !is_visible(maker, i))
            continue;
        if (repeats && variable == maker->latest)
            return variable;
        if (one_in(maker, ++candidates))
            chosen = variable;
    }
    return maker->latest = chosen;
}

static Node *random_index(Maker *maker, int depth)
{
    Variable *counter = random_variable(maker, INT, false);
    if (counter && counter->is_index)
        return name(maker, counter);
    if (depth < 0 || one_in(maker, 2))
        return number(maker, INT, below(maker, LENGTH));
    Node *value = random_expr(maker, INT, depth);
    /* A constant index out of range does not compile. */
    if (maker->program->seen && counter && counter->sort == INT && one_in(maker, 2))
        return binary(maker, name(maker, counter), "+", value);
    if (one_in(maker, 2))
        return binary(maker, builtin(maker, "abs", value, NULL), "%", number(maker, INT, LENGTH));
    return NODE(maker, BUILTIN, .sort = INT, .text = "clamp",
                .parts = {value, number(maker, INT, 0), number(maker, INT, LENGTH - 1)});
}

static Node *random_part(Maker *maker, Node *whole, Sort sort, int depth)
{
    if (whole->sort == VECTOR && sort == VECTOR && one_in(maker, 3))
        return NODE(maker, ROTATE, .sort = VECTOR, .text = "yzx", .parts = {whole});
    if (whole->sort == RECORD && sort != RECORD)
        whole = member(maker, whole, sort == INT && one_in(maker, 2) ? ARRAY : sort);
    return whole->sort == sort ? whole : element(maker, whole, random_index(maker, depth - 1));
}

/* NULL if no variable has a part of that sort. */
static Node *random_place(Maker *maker, Sort sort, bool is_written, int depth)
{
    Variable *variable = random_variable(maker, sort, is_written);
    return variable ? random_part(maker, name(maker, variable), sort, depth) : NULL;
}

static Sort sort_of_part(Sort whole, int position)
{
    return whole == RECORD ? (Sort[]){INT, FLOAT, ARRAY}[position] : INT;
}

Node *random_constant(Maker *maker, Sort sort)
{
    if (sort <= BOOL)
        return number(maker, sort, below(maker, sort == BOOL ? 2 : 7));
    Node *whole = NODE(maker, CONSTRUCT, .sort = sort);
    for (int i = 0; i < LENGTH; i++)
        whole->parts[i] = random_constant(maker, sort_of_part(sort, i));
    return whole;
}

Node *call_of(Maker *maker, Routine *callee, int depth)
{
    maker->room -= callee->size * maker->repeats;
    Node *call = NODE(maker, CALL, .sort = callee->result, .routine = callee);
    for (int i = 0; i < callee->param_count; i++) {
        const Variable *param = callee->params[i];
        call->parts[i] = param->direction == IN ? random_expr(maker, param->sort, depth - 1)
                                                : random_place(maker, param->sort, true, depth);
        if (!call->parts[i])
            return NULL;
    }
    return call;
}

static Node *random_call(Maker *maker, Sort result, bool is_any, int depth)
{
    Routine *callee = NULL;
    int candidates = 0;
    for (Routine *routine = maker->program->routines; routine < maker->routine; routine++) {
        if ((is_any || routine->result == result) && routine->size * maker->repeats < maker->room &&
            one_in(maker, ++candidates))
            callee = routine;
    }
    return callee ? call_of(maker, callee, depth) : NULL;
}

static Node *random_update(Maker *maker, Sort sort, int depth)
{
    Node *target = random_place(maker, sort, true, depth);
    if (!target)
        return NULL;
    if (sort <= FLOAT && one_in(maker, 3)) {
        const char *op = ONE_OF(maker, "++", "--");
        return NODE(maker, one_in(maker, 2) ? PREFIX : POSTFIX, .sort = sort, .text = op,
                    .parts = {target});
    }
    const char *op = sort <= FLOAT || sort == VECTOR ? ONE_OF(maker, "=", "+=", "-=") : "=";
    return assign(maker, target, op, random_expr(maker, sort, depth - 1));
}

static Node *random_select(Maker *maker, Sort sort, int depth)
{
    Node *select = NODE(maker, SELECT, .sort = sort);
    for (int i = 0; i < 3; i++)
        select->parts[i] = random_expr(maker, i ? sort : BOOL, depth - 1);
    return select;
}

Node *random_conflict(Maker *maker)
{
    Node *read = random_expr(maker, INT, 0);
    Node *write = one_in(maker, 2) ? random_call(maker, INT, false, 1) : NULL;
    if (!write)
        write = random_update(maker, INT, 1);
    return write ? binary(maker, read, "-", write) : read;
}

Node *random_effect(Maker *maker, int depth)
{
    Node *effect = one_in(maker, 2) ? random_call(maker, VOID, true, depth) : NULL;
    if (!effect)
        effect = random_update(maker, random_sort(maker), depth);
    return effect ? effect : random_expr(maker, INT, depth);
}

static Node *random_binary(Maker *maker, Sort operands, const char *op, int depth)
{
    Node *left = random_expr(maker, operands, depth - 1);
    return binary(maker, left, op, random_expr(maker, operands, depth - 1));
}

static Node *random_logic(Maker *maker, int depth)
{
    switch (below(maker, 7)) {
    case 0:
    case 1: return random_binary(maker, BOOL, ONE_OF(maker, "&&", "||", "&&", "||", "^^"), depth);
    case 2:
        return NODE(maker, OPERATOR, .sort = BOOL, .text = "!",
                    .parts = {random_expr(maker, BOOL, depth - 1)});
    case 3: {
        Sort operands = random_sort(maker);
        return random_binary(maker, operands, ONE_OF(maker, "==", "!="), depth);
    }
    default: {
        Sort operands = one_in(maker, 4) ? FLOAT : INT;
        return random_binary(maker, operands, ONE_OF(maker, "<", "<=", ">", ">="), depth);
    }
    }
}

static Node *random_arithmetic(Maker *maker, Sort sort, int depth)
{
    int choice = below(maker, 9);
    if (choice == 0) {
        Sort from = sort == FLOAT ? INT : one_in(maker, 2) ? FLOAT : BOOL;
        return NODE(maker, CONSTRUCT, .sort = sort, .parts = {random_expr(maker, from, depth - 1)});
    }
    if (choice == 1) {
        Sort whole = sort == FLOAT ? RECORD : (Sort)(VECTOR + below(maker, 3));
        return random_part(maker, random_expr(maker, whole, depth - 1), sort, depth);
    }
    Node *left = random_expr(maker, sort, depth - 1);
    if (choice == 2)
        return NODE(maker, OPERATOR, .sort = sort, .text = "-", .parts = {left});
    const char *op = choice == 3   ? (sort == INT ? ONE_OF(maker, "*", "/") : "*")
                     : choice == 4 ? ONE_OF(maker, "min", "max")
                                   : ONE_OF(maker, "+", "-");
    Node *right = choice == 3 ? number(maker, sort, 1 + below(maker, 3))
                              : random_expr(maker, sort, depth - 1);
    return choice == 4 ? builtin(maker, op, left, right) : binary(maker, left, op, right);
}

static Node *random_operation(Maker *maker, Sort sort, int depth)
{
    if (sort == BOOL)
        return random_logic(maker, depth);
    if (sort <= FLOAT)
        return random_arithmetic(maker, sort, depth);
    if (sort == VECTOR && one_in(maker, 2))
        return random_binary(maker, VECTOR, ONE_OF(maker, "+", "-"), depth);
    Node *whole = NODE(maker, CONSTRUCT, .sort = sort);
    for (int i = 0; i < LENGTH; i++)
        whole->parts[i] = random_expr(maker, sort_of_part(sort, i), depth - 1);
    return whole;
}

Node *random_offset(Maker *maker, Variable *origin)
{
    Node *index = origin && !one_in(maker, 4) ? name(maker, origin) : number(maker, INT, 1);
    for (int steps = below(maker, 4); steps > 0; steps--) {
        Node *other = one_in(maker, 4) ? NULL : random_place(maker, INT, false, 0);
        Variable *counter = maker->scope_count ? maker->scope[maker->scope_count - 1] : NULL;
        if (counter && counter->sort == INT && one_in(maker, 2))
            other = name(maker, counter);
        if (!other || one_in(maker, 3))
            other = number(maker, INT, 1 + below(maker, 4));
        const char *op = other->kind == NUMBER ? ONE_OF(maker, "+", "-", "*", "/", "%")
                                               : ONE_OF(maker, "+", "+", "-");
        index = binary(maker, index, op, other);
    }
    return index;
}

Node *random_read(Maker *maker)
{
    int turn = one_in(maker, 6);
    Node *read =
        NODE(maker, READ, .sort = FLOAT, .text = ONE_OF(maker, "B_clamp", "B_wrap", "B_zero"));
    for (int axis = 0; axis < 2; axis++)
        read->parts[axis] = random_offset(maker, maker->position[axis ^ turn]);
    return read;
}

/* So that folding cannot decide most conditions. */
static Node *made_of_ints(Maker *maker, Sort sort)
{
    Node *value = random_place(maker, INT, false, 0);
    if (!value || sort == INT)
        return value;
    if (sort == BOOL)
        return binary(maker, value, ">", number(maker, INT, below(maker, 4)));
    Node *whole =
        sort == FLOAT ? NODE(maker, CONSTRUCT, .sort = FLOAT) : random_constant(maker, sort);
    whole->parts[0] = value;
    return whole;
}

Node *random_expr(Maker *maker, Sort sort, int depth)
{
    if (maker->program->risks_left > 0 && sort == INT && depth > 0 && one_in(maker, 8))
        return random_risk(maker);
    Node *expr = NULL;
    int choice = depth > 0 && maker->room > 0 ? below(maker, 16) : 0;
    if (choice >= 13 && sort <= FLOAT && maker->program->is_indexed) {
        expr = NODE(maker, CONSTRUCT, .sort = sort, .parts = {random_read(maker)});
    } else if (choice >= 10) {
        expr = random_operation(maker, sort, depth);
    } else if (choice >= 6) {
        expr = random_call(maker, sort, false, depth);
        if (!expr)
            expr = random_operation(maker, sort, depth);
    } else if (choice >= 4) {
        expr = random_update(maker, sort, depth);
    } else if (choice == 3) {
        expr = random_select(maker, sort, depth);
    } else if (choice == 2) {
        Node *effect = random_effect(maker, depth - 1);
        expr = NODE(maker, SEQUENCE, .sort = sort,
                    .parts = {effect, random_expr(maker, sort, depth - 1)});
    }
    if (!expr && !one_in(maker, 6))
        expr = random_place(maker, sort, false, depth);
    if (!expr && !one_in(maker, 4))
        expr = made_of_ints(maker, sort);
    return expr ? expr : random_constant(maker, sort);
}
