/* Running a random program on the CPU, by the plainest reading of the language: from left to
 * right, with arguments copied in and out, and with zero in whatever has not been set. */
#include <string.h>

#include "program.h"

enum { LARGEST_NUMBER = 1 << 22 };

typedef struct Machine {
    Given given;
    Value returned;
    bool has_overflowed;
} Machine;

/* Where each scalar of an l-value lies. */
typedef struct Place {
    double *at[MAX_SCALARS];
} Place;

/* How a statement ended: BREAK, CONTINUE, RETURN, or EVALUATE if it ran to its end. */
typedef Kind Ending;

static Value evaluate(Machine *machine, const Node *node);
static Ending execute(Machine *machine, const Node *first);

static bool is(const Node *node, const char *text)
{
    return strcmp(node->text, text) == 0;
}

static void note_fault(Machine *machine, const char *message)
{
    assert_non_null(machine->given.fault);
    if (!*machine->given.fault)
        *machine->given.fault = message;
}

static Value scalar(double number)
{
    return (Value){{number}};
}

static bool holds(Machine *machine, const Node *condition)
{
    return !condition || evaluate(machine, condition).at[0] != 0;
}

/* The l-value lies in `scratch` if it does not start from a variable. */
static Place locate(Machine *machine, const Node *node, Value *scratch)
{
    Place place = {{0}};
    if (node->kind != INDEX && node->kind != MEMBER && node->kind != ROTATE) {
        if (node->kind != NAME)
            *scratch = evaluate(machine, node);
        for (int i = 0; i < MAX_SCALARS; i++)
            place.at[i] = &(node->kind == NAME ? &node->variable->value : scratch)->at[i];
        return place;
    }
    Place whole = locate(machine, node->parts[0], scratch);
    int first = node->kind == INDEX ? (int)evaluate(machine, node->parts[1]).at[0] : node->number;
    int last = scalars_of(node->parts[0]->sort) - 1;
    assert_true(machine->given.fault || (first >= 0 && first <= last));
    first = first < 0 ? 0 : first > last ? last : first;
    for (int i = 0; i < scalars_of(node->sort); i++)
        place.at[i] = whole.at[node->kind == ROTATE ? (i + 1) % LENGTH : first + i];
    return place;
}

static Value load(Place place)
{
    Value value = {{0}};
    for (int i = 0; i < MAX_SCALARS && place.at[i]; i++)
        value.at[i] = *place.at[i];
    return value;
}

static void store(Place place, Value value)
{
    for (int i = 0; i < MAX_SCALARS && place.at[i]; i++)
        *place.at[i] = value.at[i];
}

static Value arithmetic(Machine *machine, char op, Value a, Value b)
{
    if ((op == '/' || op == '%') && b.at[0] == 0) {
        note_fault(machine, "integer division by zero");
        return a;
    }
    for (int i = 0; i < LENGTH; i++) {
        double x = a.at[i], y = b.at[i];
        switch (op) {
        case '+': x += y; break;
        case '-': x -= y; break;
        case '*': x *= y; break;
        case '/': x = i == 0 ? trunc(x / y) : 0; break;
        default: x = i == 0 ? fmod(x, y) : 0; break;
        }
        if (fabs(x) > LARGEST_NUMBER) {
            machine->has_overflowed = true;
            x = 0;
        }
        a.at[i] = x;
    }
    return a;
}

static bool are_equal(Value a, Value b)
{
    for (int i = 0; i < MAX_SCALARS; i++) {
        if (a.at[i] != b.at[i])
            return false;
    }
    return true;
}

static Value operate(Machine *machine, const Node *node)
{
    Value a = evaluate(machine, node->parts[0]);
    if (!node->parts[1])
        return scalar(is(node, "!") ? a.at[0] == 0 : -a.at[0]);
    if (is(node, "&&") || is(node, "||"))
        return (a.at[0] != 0) == is(node, "||") ? a : evaluate(machine, node->parts[1]);
    Value b = evaluate(machine, node->parts[1]);
    if (node->sort != BOOL)
        return arithmetic(machine, node->text[0], a, b);
    if (are_equal(a, b))
        return scalar(is(node, "==") || is(node, "<=") || is(node, ">="));
    if (node->text[0] == '<' || node->text[0] == '>')
        return scalar((a.at[0] < b.at[0]) == (node->text[0] == '<'));
    return scalar(!is(node, "=="));
}

static Value apply_builtin(Machine *machine, const Node *node)
{
    double x[3] = {0};
    for (int i = 0; node->parts[i]; i++)
        x[i] = evaluate(machine, node->parts[i]).at[0];
    if (is(node, "abs"))
        return scalar(fabs(x[0]));
    if (is(node, "clamp"))
        return scalar(fmin(fmax(x[0], x[1]), x[2]));
    return scalar(is(node, "min") ? fmin(x[0], x[1]) : fmax(x[0], x[1]));
}

static Value read_table(Machine *machine, const Node *node)
{
    const Data *table = machine->given.table;
    int offset = 0, indices[2];
    bool is_inside = true;
    for (int axis = 0; axis < 2; axis++) {
        int index = (int)evaluate(machine, node->parts[axis]).at[0], size = table->shape.dims[axis];
        int nearest = index < 0 ? 0 : index < size ? index : size - 1;
        indices[axis] = index;
        is_inside &= index == nearest;
        offset = offset * size + (is(node, "B_wrap") ? (index % size + size) % size : nearest);
    }
    if (!is_inside && is(node, "B"))
        note_fault(machine, test_format("B(%d, %d) is outside [%d, %d]", indices[0], indices[1],
                                        table->shape.dims[0], table->shape.dims[1]));
    return scalar(is_inside || !is(node, "B_zero") ? table->floats[offset] : 0);
}

static Value construct(Machine *machine, const Node *node)
{
    Value whole = {{0}};
    for (int i = 0, filled = 0; node->parts[i]; i++) {
        Value part = evaluate(machine, node->parts[i]);
        for (int j = 0; j < scalars_of(node->parts[i]->sort); j++)
            whole.at[filled++] = part.at[j];
    }
    return whole;
}

static Value update(Machine *machine, const Node *node)
{
    Value scratch;
    Place place = locate(machine, node->parts[0], &scratch);
    Value old = load(place);
    Value value = node->kind == ASSIGN ? evaluate(machine, node->parts[1]) : scalar(1);
    if (!is(node, "="))
        value = arithmetic(machine, node->text[0], old, value);
    store(place, value);
    return node->kind == POSTFIX ? old : value;
}

static Value call(Machine *machine, const Node *node)
{
    const Routine *routine = node->routine;
    Value arguments[MAX_PARAMS] = {{{0}}}, scratch;
    Place places[MAX_PARAMS] = {{{0}}};
    for (int i = 0; i < routine->param_count; i++) {
        Direction direction = routine->params[i]->direction;
        if (direction == IN)
            arguments[i] = evaluate(machine, node->parts[i]);
        else
            places[i] = locate(machine, node->parts[i], &scratch);
        if (direction == INOUT)
            arguments[i] = load(places[i]);
    }
    for (int i = 0; i < routine->param_count; i++)
        routine->params[i]->value = arguments[i];
    Value result = execute(machine, routine->body) == RETURN ? machine->returned : scalar(0);
    for (int i = 0; i < routine->param_count; i++)
        store(places[i], routine->params[i]->value);
    return result;
}

static Value evaluate(Machine *machine, const Node *node)
{
    Value scratch;
    switch (node->kind) {
    case NUMBER: return scalar(node->number);
    case INPUT: return scalar(machine->given.input);
    case POSITION: return scalar(machine->given.position[node->number]);
    case PARAMETER: return scalar(machine->given.parameter);
    case READ: return read_table(machine, node);
    case OPERATOR: return operate(machine, node);
    case BUILTIN: return apply_builtin(machine, node);
    case CONSTRUCT: return construct(machine, node);
    case ASSIGN:
    case PREFIX:
    case POSTFIX: return update(machine, node);
    case SELECT: return evaluate(machine, node->parts[holds(machine, node->parts[0]) ? 1 : 2]);
    case SEQUENCE: evaluate(machine, node->parts[0]); return evaluate(machine, node->parts[1]);
    case CALL: return call(machine, node);
    default: return load(locate(machine, node, &scratch));
    }
}

static Ending repeat(Machine *machine, const Node *loop)
{
    execute(machine, loop->parts[2]);
    for (bool is_due = loop->kind == DO; is_due || holds(machine, loop->parts[0]); is_due = false) {
        Ending ending = execute(machine, loop->parts[1]);
        if (ending == RETURN || ending == BREAK)
            return ending == RETURN ? RETURN : EVALUATE;
        if (loop->parts[3])
            evaluate(machine, loop->parts[3]);
    }
    return EVALUATE;
}

static Ending choose(Machine *machine, const Node *selection)
{
    double selector = evaluate(machine, selection->parts[0]).at[0];
    const Node *start = NULL;
    for (const Node *node = selection->parts[1]; node; node = node->next) {
        if (node->kind == DECLARE)
            node->variable->value = scalar(0);
        if (node->kind == CASE ? node->number == selector : node->kind == DEFAULT && !start)
            start = node;
    }
    Ending ending = execute(machine, start);
    return ending == BREAK ? EVALUATE : ending;
}

static Ending execute_one(Machine *machine, const Node *node)
{
    const Node *first = node->parts[0];
    switch (node->kind) {
    case EVALUATE: evaluate(machine, first); return EVALUATE;
    case DECLARE:
        node->variable->value = first ? evaluate(machine, first) : scalar(0);
        return EVALUATE;
    case BLOCK: return execute(machine, first);
    case IF: return execute(machine, node->parts[holds(machine, first) ? 1 : 2]);
    case FOR:
    case WHILE:
    case DO: return repeat(machine, node);
    case SWITCH: return choose(machine, node);
    case RETURN: machine->returned = first ? evaluate(machine, first) : scalar(0); return RETURN;
    case BREAK:
    case CONTINUE: return node->kind;
    default: return EVALUATE;
    }
}

static Ending execute(Machine *machine, const Node *first)
{
    Ending ending = EVALUATE;
    for (const Node *node = first; node && ending == EVALUATE; node = node->next)
        ending = execute_one(machine, node);
    return ending;
}

bool interpret_program(const Program *program, Given given, float *output)
{
    Machine machine = {.given = given};
    execute(&machine, program->globals);
    execute(&machine, program->routines[program->routine_count - 1].body);
    *output = (float)machine.returned.at[0];
    return !machine.has_overflowed;
}
