/* Making random statements, routines and programs. Every loop has a constant bound, in one of many
 * spellings, so that it runs on ES 1.00 and can be unrolled. */
#include <string.h>

#include "maker.h"

enum { MOST_SWEPT = 40 };
enum { EXPR_DEPTH = 3, MAX_DEPTH = 3, MOST_TRIPS = 3, ROUTINE_SIZE = 80, PROCESS_SIZE = 350 };

typedef struct List {
    Node *first, *last;
} List;

static void append(List *list, Node *node)
{
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
}

static void append_expr(Maker *maker, List *list, Node *expr)
{
    append(list, NODE(maker, EVALUATE, .parts = {expr}));
}

/* Scopes ----------------------------------------------------------------------------------------
 */

static bool is_taken(const Maker *maker, const char *text)
{
    for (int i = maker->scope_start; i < maker->scope_count; i++) {
        if (strcmp(maker->scope[i]->name, text) == 0)
            return true;
    }
    return false;
}

/* Names are few, so that they shadow each other, and include those that the passes make up. */
static Variable *new_variable(Maker *maker, Sort sort)
{
    static const char *const names[] = {"a", "b", "c", "d", "x", "y", "result", "saved", "once"};
    Variable *variable = test_memory(sizeof *variable);
    variable->sort = sort;
    variable->name = names[below(maker, COUNT_OF(names))];
    if (is_taken(maker, variable->name))
        variable->name = test_format("v%d", maker->scope_count);
    assert_true(maker->scope_count < MAX_IN_SCOPE);
    return maker->scope[maker->scope_count++] = variable;
}

static Node *declare(Maker *maker, Sort sort, Node *value)
{
    return NODE(maker, DECLARE, .variable = new_variable(maker, sort), .parts = {value});
}

/* Its name is its own, so that a loop's header can use it at any point. */
static Node *declare_locked(Maker *maker, Node *value)
{
    Node *declaration = declare(maker, value->sort, value);
    declaration->variable->is_locked = true;
    declaration->variable->name = test_format("i%d", maker->scope_count);
    return declaration;
}

/* Returns what close_scope needs. */
static Maker open_scope(Maker *maker)
{
    Maker outside = *maker;
    maker->scope_start = maker->scope_count;
    maker->depth++;
    return outside;
}

static void close_scope(Maker *maker, Maker *outside)
{
    outside->state = maker->state;
    outside->room = maker->room;
    *maker = *outside;
}

/* Statements ------------------------------------------------------------------------------------
 */

static void append_stmts(Maker *maker, List *list, int count);

static Node *random_jump(Maker *maker)
{
    if (maker->in_loop && one_in(maker, 3))
        return NODE(maker, CONTINUE);
    if (maker->can_break && one_in(maker, 2))
        return NODE(maker, BREAK);
    if (maker->total && !maker->in_loop && one_in(maker, 3))
        return NODE(maker, RETURN, .parts = {name(maker, maker->total)});
    /* `process` mostly runs to its end, where it sums up its variables. */
    if (maker->routine == &maker->program->routines[maker->program->routine_count - 1])
        return NODE(maker, BLOCK);
    Sort sort = maker->routine->result;
    return NODE(maker, RETURN, .parts = {sort == VOID ? NULL : random_expr(maker, sort, 2)});
}

static Node *random_arm(Maker *maker)
{
    Maker outside = open_scope(maker);
    List list = {0};
    append_stmts(maker, &list, below(maker, 3));
    if (one_in(maker, maker->program->is_indexed ? 4 : 2))
        append(&list, random_jump(maker));
    close_scope(maker, &outside);
    return list.first;
}

static Node *random_if(Maker *maker)
{
    Node *branch = NODE(maker, IF, .parts = {random_expr(maker, BOOL, EXPR_DEPTH)});
    branch->parts[1] = random_arm(maker);
    branch->parts[2] = one_in(maker, 3) ? random_arm(maker) : NULL;
    return branch;
}

static Node *random_switch(Maker *maker)
{
    Node *value = builtin(maker, "abs", random_expr(maker, INT, 2), NULL);
    Node *selector = binary(maker, value, "%", number(maker, INT, 4));
    Maker outside = open_scope(maker);
    maker->can_break = true;
    List body = {0};
    int default_label = below(maker, 5);
    for (int label = 0; label < 3; label++) {
        append(&body, NODE(maker, label == default_label ? DEFAULT : CASE, .number = label));
        append_stmts(maker, &body, below(maker, 3));
        if (label == 2 || one_in(maker, 2))
            append(&body, one_in(maker, 3) ? random_jump(maker) : NODE(maker, BREAK));
    }
    close_scope(maker, &outside);
    return NODE(maker, SWITCH, .parts = {selector, body.first});
}

/* How a counter moves, in at most MOST_TRIPS trips. */
typedef struct Course {
    Node *start;
    const char *test, *opposite;
    Node *bound;
    const char *op;
    int stride;
    bool is_index;
} Course;

static Course random_course(Maker *maker, List *before)
{
    int trips = 1 + below(maker, MOST_TRIPS);
    Node *zero = number(maker, INT, 0), *one = number(maker, INT, 1);
    Node *count = number(maker, INT, trips);
    switch (below(maker, 8)) {
    case 0: return (Course){one, "<", ">=", number(maker, INT, 1 << trips), "*=", 2, false};
    case 1: return (Course){number(maker, INT, 2 * trips), ">", "<=", zero, "-=", 2, false};
    case 2: return (Course){zero, "!=", "==", count, "+=", 1, true};
    case 3:
        return (Course){
            number(maker, FLOAT, 1), "<=", ">", number(maker, FLOAT, trips), "+=", 1, false};
    case 4: {
        Node *bound = builtin(maker, "min", random_expr(maker, INT, 2), count);
        return (Course){zero, "<", ">=", bound, "+=", 1, true};
    }
    case 5: {
        append(before, declare_locked(maker, random_expr(maker, INT, 2)));
        Node *centre = name(maker, before->last->variable);
        Node *start = binary(maker, centre, "-", one), *end = binary(maker, centre, "+", one);
        return (Course){start, "<=", ">", end, "+=", 1, false};
    }
    default:
        for (int i = 0; i < maker->scope_count; i++) {
            if (maker->scope[i]->is_index && one_in(maker, 2))
                return (Course){zero, "<=", ">", name(maker, maker->scope[i]), "+=", 1, true};
        }
        return (Course){zero, "<", ">=", count, "+=", 1, true};
    }
}

static Node *random_step(Maker *maker, const Course *course, Node *counter)
{
    Node *stride = number(maker, counter->sort, course->stride);
    if (course->stride == 1 && one_in(maker, 2))
        return NODE(maker, one_in(maker, 2) ? PREFIX : POSTFIX, .sort = counter->sort, .text = "++",
                    .parts = {counter});
    if (one_in(maker, 2))
        return assign(maker, counter, course->op, stride);
    return assign(maker, counter, "=",
                  binary(maker, counter, test_format("%c", course->op[0]), stride));
}

static void append_loop(Maker *maker, List *list)
{
    Course course = random_course(maker, list);
    Node *loop = NODE(maker, one_in(maker, 3) ? (Kind)(WHILE + below(maker, 2)) : FOR);
    bool declares_in_header = loop->kind == FOR && !one_in(maker, 4);
    if (!declares_in_header)
        append(list, declare_locked(maker, course.start));
    Maker outside = open_scope(maker);
    if (declares_in_header)
        loop->parts[2] = declare_locked(maker, course.start);
    Variable *variable = (declares_in_header ? loop->parts[2] : list->last)->variable;
    Node *counter = name(maker, variable);

    maker->repeats *= MOST_TRIPS;
    maker->in_loop = maker->can_break = true;
    List body = {0};
    Node *step = random_step(maker, &course, counter);
    loop->parts[0] = binary(maker, counter, course.test, course.bound);
    if (one_in(maker, 4))
        loop->parts[0] = binary(maker, loop->parts[0], "&&", random_expr(maker, BOOL, 2));
    if (loop->kind != FOR) {
        append_expr(maker, &body, step);
    } else {
        if (one_in(maker, 4)) {
            Node *effect = random_effect(maker, 2);
            step = NODE(maker, SEQUENCE, .sort = effect->sort, .parts = {step, effect});
        }
        if (one_in(maker, 5)) {
            Node *is_over = binary(maker, counter, course.opposite, course.bound);
            append(&body, NODE(maker, IF, .parts = {is_over, NODE(maker, BREAK)}));
            loop->parts[0] = NULL;
        }
        loop->parts[3] = step;
        loop->is_unrolled = one_in(maker, 3);
        variable->is_index = course.is_index;
    }
    append_stmts(maker, &body, 1 + below(maker, 3));
    loop->parts[1] = body.first;
    variable->is_index = false;
    close_scope(maker, &outside);
    append(list, loop);
}

/* The weights tell the reads apart. */
static void append_tap(Maker *maker, List *list)
{
    Node *weight = number(maker, FLOAT, 1 + below(maker, 5));
    Node *tap = binary(maker, weight, "*", random_read(maker));
    append_expr(maker, list, assign(maker, name(maker, maker->total), "+=", tap));
}

/* A loop of reads, which may be too long to be unrolled in full. */
static void append_sweep(Maker *maker, List *list)
{
    int trips = 2 + below(maker, one_in(maker, 3) ? MOST_SWEPT : 5);
    Course course = {.op = "+=", .stride = one_in(maker, 4) ? 2 + below(maker, 3) : 1};
    Node *start = number(maker, INT, below(maker, 3));
    if (one_in(maker, 3))
        start = binary(maker, name(maker, maker->position[below(maker, 2)]), "-", start);
    Node *end = binary(maker, start, "+", number(maker, INT, trips * course.stride));

    Maker outside = open_scope(maker);
    Node *loop = NODE(maker, FOR);
    loop->parts[2] = declare_locked(maker, start);
    Node *counter = name(maker, loop->parts[2]->variable);
    loop->parts[0] = binary(maker, counter, "<", end);
    loop->parts[3] = random_step(maker, &course, counter);
    maker->repeats *= MOST_TRIPS;
    maker->in_loop = maker->can_break = true;
    List body = {0};
    append_tap(maker, &body);
    append_stmts(maker, &body, below(maker, 3));
    loop->parts[1] = body.first;
    close_scope(maker, &outside);
    append(list, loop);
}

static void append_stmt(Maker *maker, List *list)
{
    bool can_nest = maker->depth <= MAX_DEPTH && maker->room > 0;
    if (maker->total && one_in(maker, 2)) {
        (can_nest && one_in(maker, 2) ? append_sweep : append_tap)(maker, list);
        return;
    }
    int choice = below(maker, can_nest ? 14 : 7);
    if (choice == 0) {
        append(list, declare(maker, INT, random_conflict(maker)));
    } else if (choice < 5) {
        append_expr(maker, list, random_effect(maker, EXPR_DEPTH));
    } else if (choice < 7) {
        Sort sort = random_sort(maker);
        Node *value = one_in(maker, 3) ? NULL : random_expr(maker, sort, EXPR_DEPTH);
        append(list, declare(maker, sort, value));
    } else if (choice < 10) {
        append(list, random_if(maker));
    } else if (choice < 13) {
        append_loop(maker, list);
    } else {
        append(list, random_switch(maker));
    }
}

static void append_stmts(Maker *maker, List *list, int count)
{
    for (int i = 0; i < count; i++)
        append_stmt(maker, list);
}

/* Routines --------------------------------------------------------------------------------------
 */

static void make_routine(Maker *maker, Routine *routine)
{
    Maker outside = open_scope(maker);
    maker->routine = routine;
    maker->room = ROUTINE_SIZE / maker->lanes;
    routine->name = test_format("f%d", (int)(routine - maker->program->routines));
    routine->result = one_in(maker, 6) ? VOID : random_sort(maker);
    routine->is_inline = one_in(maker, 2);
    routine->param_count = 1 + below(maker, MAX_PARAMS);
    for (int i = 0; i < routine->param_count; i++) {
        routine->params[i] = new_variable(maker, i == 0 ? INT : random_sort(maker));
        routine->params[i]->direction = one_in(maker, 2) ? IN : (Direction)below(maker, 3);
    }
    List body = {0};
    append_stmts(maker, &body, below(maker, 4));
    if (routine->result != VOID && !one_in(maker, 8))
        append(&body, random_jump(maker));
    routine->body = body.first;
    routine->size = ROUTINE_SIZE / maker->lanes - maker->room;
    close_scope(maker, &outside);
}

/* Appends `sum = sum * 3 % 10007 + ...` for every scalar of the value. */
static void sum_up(Maker *maker, List *list, Node *sum, Node *value)
{
    if (value->sort == RECORD) {
        sum_up(maker, list, sum, member(maker, value, INT));
        sum_up(maker, list, sum, member(maker, value, FLOAT));
        sum_up(maker, list, sum, member(maker, value, ARRAY));
    } else if (value->sort >= VECTOR) {
        for (int i = 0; i < LENGTH; i++)
            sum_up(maker, list, sum, element(maker, value, number(maker, INT, i)));
    } else {
        Node *grown = builtin(maker, "abs", binary(maker, sum, "*", number(maker, INT, 3)), NULL);
        Node *kept = binary(maker, grown, "%", number(maker, INT, 10007));
        Node *term = NODE(maker, CONSTRUCT, .sort = INT, .parts = {value});
        append_expr(maker, list, assign(maker, sum, "=", binary(maker, kept, "+", term)));
    }
}

/* So that every routine has a say in the result. */
static void append_use(Maker *maker, List *list, Routine *routine)
{
    Node *call = call_of(maker, routine, 1);
    if (call && call->sort != VOID)
        append(list, declare(maker, call->sort, call));
    else if (call)
        append_expr(maker, list, call);
}

static void declare_position(Maker *maker, List *body)
{
    for (int axis = 0; axis < 2; axis++) {
        append(body, declare_locked(maker, NODE(maker, POSITION, .sort = INT, .number = axis)));
        maker->position[axis] = body->last->variable;
    }
    if (maker->program->seen)
        append(body, declare_locked(maker, NODE(maker, PARAMETER, .sort = INT)));
    append(body, declare_locked(maker, number(maker, FLOAT, 0)));
    maker->total = body->last->variable;
}

static void make_process(Maker *maker, Routine *process)
{
    open_scope(maker);
    maker->routine = process;
    maker->room = PROCESS_SIZE / maker->lanes;
    *process = (Routine){.name = "process", .result = FLOAT, .is_inline = one_in(maker, 8)};

    List body = {0};
    Node *input = NODE(maker, CONSTRUCT, .sort = INT, .parts = {NODE(maker, INPUT, .sort = FLOAT)});
    if (maker->program->is_indexed)
        declare_position(maker, &body);
    append(&body, declare(maker, INT, input));
    append(&body, declare(maker, INT, binary(maker, number(maker, INT, 3), "-", input)));
    for (int i = 0; i < 3; i++) {
        Sort sort = (Sort)below(maker, VOID);
        append(&body, declare(maker, sort, random_expr(maker, sort, 1)));
    }
    append_stmts(maker, &body, 8);
    for (Routine *routine = maker->program->routines; routine < process; routine++)
        append_use(maker, &body, routine);
    append(&body, declare(maker, INT, random_conflict(maker)));
    if (maker->program->risks_left > 0)
        append_expr(maker, &body, random_risk(maker));

    maker->program->size = PROCESS_SIZE - maker->room * maker->lanes;

    append(&body, declare_locked(maker, number(maker, INT, 1)));
    Node *sum = name(maker, body.last->variable);
    for (int i = 0; i < maker->scope_count - 1; i++) {
        if (is_visible(maker, i))
            sum_up(maker, &body, sum, name(maker, maker->scope[i]));
    }
    append(&body,
           NODE(maker, RETURN, .parts = {NODE(maker, CONSTRUCT, .sort = FLOAT, .parts = {sum})}));
    process->body = body.first;
}

static Program *make_program(uint64_t seed, int lanes, bool is_indexed, int risks)
{
    Program *program = test_memory(sizeof *program);
    program->is_indexed = is_indexed;
    Maker maker = {.state = seed, .program = program, .lanes = lanes, .repeats = 1};
    List globals = {0};
    program->risks_left = risks;
    if (risks) {
        append(&globals, declare_locked(&maker, number(&maker, INT, 0)));
        program->seen = globals.last->variable;
    }
    for (int count = below(&maker, MAX_GLOBALS + 1); count > 0; count--) {
        Sort sort = random_sort(&maker);
        Node *value = one_in(&maker, 2) ? random_constant(&maker, sort) : NULL;
        append(&globals, declare(&maker, sort, value));
    }
    program->globals = globals.first;
    program->routine_count = (is_indexed ? 3 : MAX_ROUTINES) - below(&maker, 3);
    for (int i = 0; i < program->routine_count - 1; i++)
        make_routine(&maker, &program->routines[i]);
    make_process(&maker, &program->routines[program->routine_count - 1]);
    return program;
}

Program *random_program(uint64_t seed, int lanes, bool is_indexed)
{
    return make_program(seed, lanes, is_indexed, 0);
}

/* With few risks, so that one fault seldom hides another. */
Program *random_risky_program(uint64_t seed, int lanes)
{
    return make_program(seed, lanes, true, 1 + (int)(seed / 5 % 3));
}
