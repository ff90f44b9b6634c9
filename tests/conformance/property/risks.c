/* Making operations that may fault. Most have a guard, and now and then the guard is off by one, so
 * that whether there is a fault takes some working out. */
#include "maker.h"

static Node *some_int(Maker *maker)
{
    return one_in(maker, 2) ? random_offset(maker, maker->position[below(maker, 2)])
                            : random_expr(maker, INT, 1);
}

/* Without effects, so that it can stand twice. */
static Node *some_name(Maker *maker)
{
    Node *chosen = number(maker, INT, 1);
    for (int i = 0, candidates = 0; i < maker->scope_count; i++)
        if (maker->scope[i]->sort == INT && is_visible(maker, i) && one_in(maker, ++candidates))
            chosen = name(maker, maker->scope[i]);
    return chosen;
}

static Node *near(Maker *maker, int value, int slip)
{
    return number(maker, INT, one_in(maker, 6) ? value + slip : value);
}

static Node *choose(Maker *maker, Node *condition, Node *then, Node *otherwise)
{
    return NODE(maker, SELECT, .sort = INT, .parts = {condition, then, otherwise});
}

static Node *risky_index(Maker *maker, int size)
{
    Node *value = some_int(maker);
    Node *least = near(maker, 0, -1), *most = near(maker, size - 1, 1);
    switch (below(maker, 6)) {
    case 0: return value;
    case 1: return binary(maker, builtin(maker, "abs", value, NULL), "%", near(maker, size, 1));
    case 2: return builtin(maker, "min", builtin(maker, "max", value, least), most);
    case 3: return builtin(maker, "min", value, most);
    default:
        return NODE(maker, BUILTIN, .sort = INT, .text = "clamp", .parts = {value, least, most});
    }
}

static Node *read_at(Maker *maker, Node *row, Node *column)
{
    Node *read = NODE(maker, READ, .sort = FLOAT, .text = "B", .parts = {row, column});
    return NODE(maker, CONSTRUCT, .sort = INT, .parts = {read});
}

/* The index is tested first, in one of the ways that a kernel would. */
static Node *tested_read(Maker *maker)
{
    Node *offset = number(maker, INT, below(maker, 4));
    Node *column = binary(maker, some_name(maker), "-", offset);
    Node *least = near(maker, 0, -1), *end = near(maker, TABLE_COLUMNS, 1);
    Node *read = read_at(maker, risky_index(maker, TABLE_ROWS), column);
    Node *zero = number(maker, INT, 0);
    if (one_in(maker, 2))
        return choose(maker,
                      binary(maker, binary(maker, column, ">=", least), "&&",
                             binary(maker, end, ">", column)),
                      read, zero);
    return choose(
        maker,
        binary(maker, binary(maker, column, "<", least), "||", binary(maker, column, ">=", end)),
        zero, read);
}

static Node *risky_division(Maker *maker)
{
    Node *divisor = some_name(maker);
    Node *dividend = some_int(maker);
    Node *division = binary(maker, dividend, one_in(maker, 2) ? "/" : "%", divisor);
    if (one_in(maker, 4))
        return division;
    Node *bound = near(maker, 0, -1);
    return choose(maker, binary(maker, divisor, one_in(maker, 2) ? "!=" : ">", bound), division,
                  dividend->kind == NAME ? dividend : bound);
}

Node *random_risk(Maker *maker)
{
    maker->program->risks_left--;
    Node *risk;
    int choice = below(maker, 4);
    if (choice < 2) {
        Node *row = risky_index(maker, TABLE_ROWS);
        risk = read_at(maker, row, risky_index(maker, TABLE_COLUMNS));
    } else {
        risk = choice == 2 ? tested_read(maker) : risky_division(maker);
    }
    /* An operation whose result is never used may be removed, fault and all. */
    return assign(maker, name(maker, maker->program->seen), "=", risk);
}
