/* Turning parts of expressions into statements.
 *
 * Moving a call in front of its statement is not enough. It may stand where it is evaluated only
 * sometimes, or on every trip of a loop, and it may change what the operands to its left have
 * already read. So an expression is taken apart in the order of its evaluation: what has to
 * happen now becomes a statement, and what can wait stays in the expression that is left. */
#include "passes/tools/hoist.h"

/* Expr.hoisting. */
enum {
    WANTED = 1 << 0,
    HOLDS_WANTED = 1 << 1, /* itself or below */
    EFFECTFUL = 1 << 2,
    UNSTABLE = 1 << 3 /* it cannot wait until the rest of the root has been evaluated */
};

typedef struct Hoister {
    Module *module;
    const Hoisting *hoisting;
    bool has_changed;
    TABLE(int) writers; /* for each variable, the latest root that writes it by name */
    /* Of the root at hand. */
    int root;
    const Expr *last_writer; /* the root itself, if nothing is left to evaluate once it writes */
    bool calls_with_effects, writes_global;
} Hoister;

static bool mark_wanted(const Hoisting *hoisting, Expr *expr)
{
    bool holds = false;
    FOR_EACH_ARG (arg, expr)
        holds |= mark_wanted(hoisting, *arg);
    if (hoisting->wants(expr, hoisting->context))
        expr->hoisting = WANTED | HOLDS_WANTED;
    else
        expr->hoisting = holds ? HOLDS_WANTED : 0;
    return expr->hoisting;
}

static void note_write(Var *var, const Expr *writer, void *context)
{
    Hoister *hoister = context;
    if (writer == hoister->last_writer)
        return;
    if (var) {
        TABLE_SET(hoister->module->job, hoister->writers, var, hoister->root);
        hoister->writes_global |= fk_is_mutable_global(var);
    } else {
        hoister->calls_with_effects = true;
    }
}

static bool reads_what_changes(const Hoister *hoister, const Expr *expr)
{
    if (expr->kind == EXPR_VAR)
        return TABLE_GET(hoister->writers, expr->var) == hoister->root ||
               (hoister->calls_with_effects && fk_is_mutable_global(expr->var));
    return expr->kind == EXPR_CALL && expr->function->reads_globals &&
           (hoister->calls_with_effects || hoister->writes_global);
}

/* Sets EFFECTFUL and UNSTABLE from the node and the marks of its arguments. */
static Expr *classify(Expr *expr, void *context)
{
    unsigned marks = reads_what_changes(context, expr) ? UNSTABLE : 0;
    if (fk_node_has_effects(expr))
        marks = EFFECTFUL | UNSTABLE;
    FOR_EACH_ARG (arg, expr)
        marks |= (*arg)->hoisting & (EFFECTFUL | UNSTABLE);
    expr->hoisting = (uint8_t)((expr->hoisting & (WANTED | HOLDS_WANTED)) | marks);
    return expr;
}

/* For a node that has nothing left to hoist. */
static Expr *settle(Expr *expr, void *context)
{
    expr->hoisting = 0;
    return classify(expr, context);
}

static Expr *save(Hoister *hoister, Expr *value, StmtList *out)
{
    Var *saved = fk_temporary(hoister->module, out, "saved", value->type, value, value->at);
    return fk_var_ref(hoister->module, saved, value->at);
}

/* What holds a sampler cannot be copied, and is a uniform, which nothing changes. */
static Expr *save_if(Hoister *hoister, unsigned marks, Expr *value, StmtList *out)
{
    return (value->hoisting & marks) && !value->type->has_sampler ? save(hoister, value, out)
                                                                  : value;
}

static Expr *hoist(Hoister *hoister, Expr *expr, bool is_used, StmtList *out);

/* Hoists what names storage, without reading it. Its indices are saved if they bear `marks`. */
static Expr *hoist_place(Hoister *hoister, Expr *place, unsigned marks, StmtList *out)
{
    if (place->kind == EXPR_VAR)
        return place;
    if (!fk_is_link(place) || (place->hoisting & WANTED))
        return save_if(hoister, marks, hoist(hoister, place, true, out), out);

    Expr *index = place->kind == EXPR_INDEX ? place->args[1] : NULL;
    bool statements_follow = index && (index->hoisting & (HOLDS_WANTED | marks));
    place->args[0] =
        hoist_place(hoister, place->args[0], statements_follow ? UNSTABLE : marks, out);
    if (index)
        place->args[1] = save_if(hoister, marks, hoist(hoister, index, true, out), out);
    return settle(place, hoister);
}

/* Appends `result = expr;`, or without a result just the expression's effects. */
static void hoist_into(Hoister *hoister, Var *result, Expr *expr, StmtList *out)
{
    Expr *value = hoist(hoister, expr, result != NULL, out);
    if (result)
        fk_append(out, fk_set(hoister->module, result, value));
    else
        fk_append_expr(hoister->module, out, value);
}

static Expr *hoist_select(Hoister *hoister, Expr *select, bool is_used, StmtList *out)
{
    Module *module = hoister->module;
    Expr *condition = hoist(hoister, select->args[0], true, out);
    Var *result = NULL;
    if (is_used && select->type != TYPE_VOID)
        result = fk_temporary(module, out, "chosen", select->type, NULL, select->at);
    StmtList then = {0}, otherwise = {0};
    hoist_into(hoister, result, select->args[1], &then);
    hoist_into(hoister, result, select->args[2], &otherwise);
    fk_append(out, fk_if(module, condition, then.first, otherwise.first));
    return result ? fk_var_ref(module, result, select->at) : NULL;
}

static Expr *hoist_logical(Hoister *hoister, Expr *logical, StmtList *out)
{
    Module *module = hoister->module;
    Expr *left = hoist(hoister, logical->args[0], true, out);
    Var *result = fk_temporary(module, out, "holds", TYPE_BOOL, left, logical->at);
    Expr *goes_on = fk_var_ref(module, result, logical->at);
    if (logical->op == TOKEN_OR)
        goes_on = fk_unary(module, TOKEN_NOT, goes_on);
    StmtList right = {0};
    hoist_into(hoister, result, logical->args[1], &right);
    fk_append(out, fk_if(module, goes_on, right.first, NULL));
    return fk_var_ref(module, result, logical->at);
}

/* The last argument that makes statements; those before it cannot all wait. */
static int last_busy_argument(const Expr *expr)
{
    unsigned busy = expr->hoisting & WANTED ? HOLDS_WANTED | EFFECTFUL : HOLDS_WANTED;
    int last = expr->count - 1;
    while (last >= 0 && !(expr->args[last]->hoisting & busy))
        last--;
    return last;
}

static Expr *hoist_sequenced(Hoister *hoister, Expr *expr, bool is_used, StmtList *out)
{
    if (expr->kind == EXPR_SEQUENCE) {
        hoist_into(hoister, NULL, expr->args[0], out);
        return hoist(hoister, expr->args[1], is_used, out);
    }
    if (!(expr->hoisting & WANTED) && last_busy_argument(expr) == 0) {
        expr->args[0] = hoist(hoister, expr->args[0], true, out);
        return settle(expr, hoister);
    }
    return expr->kind == EXPR_SELECT ? hoist_select(hoister, expr, is_used, out)
                                     : hoist_logical(hoister, expr, out);
}

static Expr *clone_settled(Hoister *hoister, const Expr *expr)
{
    return fk_rewrite_expr(fk_clone_expr(hoister->module, expr), settle, hoister);
}

/* Puts a temporary in the place of an out or inout argument. */
static Expr *stand_in(Hoister *hoister, const Expr *call, int index, StmtList *out, StmtList *after)
{
    Module *module = hoister->module;
    Expr *target = call->args[index];
    const Var *param = call->kind == EXPR_CALL ? call->function->params[index] : NULL;
    Expr *start = param && param->storage == VAR_INOUT ? fk_clone_expr(module, target) : NULL;
    const char *name = param && param->name ? param->name->text : "part";
    Var *copy = fk_temporary(module, out, name, target->type, start, target->at);
    Expr *copy_back = fk_assign(module, target, fk_var_ref(module, copy, target->at));
    fk_append(after, fk_expr_stmt(module, copy_back));
    return fk_var_ref(module, copy, target->at);
}

/* A large array needs no stand-in if the callee has no other way to it. */
static bool is_passed_in_place(const Expr *call, int index)
{
    const Expr *array = call->args[index];
    if (call->kind != EXPR_CALL || array->kind != EXPR_VAR ||
        !fk_is_costly_to_pass(call->function->params[index]))
        return false;
    bool is_in_reach = array->var->storage >= VAR_GLOBAL &&
                       (call->function->has_effects || call->function->reads_globals);
    return !is_in_reach && fk_count_mentions(call, array->var) == 1;
}

/* `x += f()`, where f changes x, becomes `saved = x; x = saved + f()`. */
static Expr *hoist_compound(Hoister *hoister, Expr *update, StmtList *out)
{
    Module *module = hoister->module;
    Expr *target = hoist_place(hoister, update->args[0], UNSTABLE, out);
    Expr *old = save(hoister, fk_clone_expr(module, target), out);
    Expr *operand = hoist(hoister, update->args[1], true, out);
    Expr *value = settle(fk_binary(module, update->op, old, operand), hoister);
    Expr *assignment = settle(fk_assign(module, target, value), hoister);
    if (!(update->hoisting & WANTED))
        return assignment;
    fk_append_expr(module, out, assignment);
    return clone_settled(hoister, target);
}

static bool must_read_target_first(const Hoister *hoister, const Expr *expr)
{
    if (!hoister->hoisting->copies_targets || expr->kind != EXPR_ASSIGN ||
        expr->op == TOKEN_ASSIGN || last_busy_argument(expr) != 1)
        return false;
    const Expr *root = expr->args[0];
    while (fk_is_link(root))
        root = root->args[0];
    return root->hoisting & UNSTABLE;
}

/* What has to follow the node goes to `after`. True if an array is passed in place. */
static bool hoist_arguments(Hoister *hoister, Expr *expr, StmtList *out, StmtList *after)
{
    bool is_wanted = expr->hoisting & WANTED, shares_array = false;
    int last_busy = last_busy_argument(expr);
    for (int i = 0; i < expr->count; i++) {
        bool is_written = fk_writes_argument(expr, i);
        unsigned marks = is_wanted ? EFFECTFUL : 0;
        if (i < last_busy || (is_wanted && is_written))
            marks = UNSTABLE;

        if (is_written || (i == 0 && fk_is_link(expr)) || expr->args[i]->type->has_sampler)
            expr->args[i] = hoist_place(hoister, expr->args[i], marks, out);
        else
            expr->args[i] = save_if(hoister, marks, hoist(hoister, expr->args[i], true, out), out);
        if (!is_wanted || !is_written || !hoister->hoisting->copies_targets || fk_is_update(expr))
            continue;
        if (is_passed_in_place(expr, i))
            shares_array = true;
        else
            expr->args[i] = stand_in(hoister, expr, i, out, after);
    }
    return shares_array;
}

/* Returns what is left of the expression; NULL only if it is void or not used. */
static Expr *hoist(Hoister *hoister, Expr *expr, bool is_used, StmtList *out)
{
    if (!(expr->hoisting & HOLDS_WANTED))
        return expr;
    if (fk_is_sequenced(expr))
        return hoist_sequenced(hoister, expr, is_used, out);
    if (must_read_target_first(hoister, expr))
        return hoist_compound(hoister, expr, out);

    StmtList after = {0};
    bool shares_array = hoist_arguments(hoister, expr, out, &after);
    if (!(expr->hoisting & WANTED))
        return settle(expr, hoister);

    Expr *value = hoister->hoisting->expand(expr, is_used, out, hoister->hoisting->context);
    if (value)
        value = fk_rewrite_expr(value, settle, hoister);
    if (value && shares_array) /* it may mention the array */
        value = save(hoister, value, out);
    else if (value && after.first)
        value = save_if(hoister, UNSTABLE, value, out);
    fk_append_all(out, after.first);
    return value;
}

/* Marks the nodes of a statement's expression, and returns it ready for hoisting. */
static Expr *begin_root(Hoister *hoister, Expr *root)
{
    const Hoisting *hoisting = hoister->hoisting;
    if (hoisting->prepare)
        root = hoisting->prepare(root, hoisting->context);
    if (!mark_wanted(hoisting, root))
        return root;

    hoister->has_changed = true;
    hoister->root++;
    hoister->last_writer = fk_is_update(root) && !(root->hoisting & WANTED) ? root : NULL;
    hoister->calls_with_effects = hoister->writes_global = false;
    fk_visit_writes(root, note_write, hoister);
    return fk_rewrite_expr(root, classify, hoister);
}

static Expr *hoist_root(Hoister *hoister, Expr *root, bool is_used, StmtList *out)
{
    return hoist(hoister, begin_root(hoister, root), is_used, out);
}

/* Adds statements that run at the end of every trip. */
static void extend_body(Module *module, Stmt *loop, Stmt *more)
{
    fk_remove_continues(module, loop);
    loop->body = fk_join(loop->body, more);
}

static void hoist_step(Hoister *hoister, Stmt *loop)
{
    StmtList step = {0};
    loop->step = hoist_root(hoister, loop->step, false, &step);
    if (!step.first)
        return;
    fk_append_expr(hoister->module, &step, loop->step);
    loop->step = NULL;
    extend_body(hoister->module, loop, step.first);
}

/* Each operand of && gets a test of its own, and those before the first statement stay in the
 * header, so that a counter's bound remains in plain sight. */
static void hoist_tests(Hoister *hoister, Stmt *loop, Expr *condition, StmtList *tests)
{
    if (condition->kind == EXPR_BINARY && condition->op == TOKEN_AND &&
        (condition->hoisting & (WANTED | HOLDS_WANTED)) == HOLDS_WANTED) {
        hoist_tests(hoister, loop, condition->args[0], tests);
        hoist_tests(hoister, loop, condition->args[1], tests);
        return;
    }
    Module *module = hoister->module;
    Expr *rest = hoist(hoister, condition, true, tests);
    if (tests->first)
        fk_append(tests, fk_break_unless(module, rest));
    else
        loop->expr = loop->expr ? fk_binary(module, TOKEN_AND, loop->expr, rest) : rest;
}

static void hoist_condition(Hoister *hoister, Stmt *loop)
{
    Expr *condition = begin_root(hoister, loop->expr);
    StmtList tests = {0};
    loop->expr = NULL;
    hoist_tests(hoister, loop, condition, &tests);
    if (!tests.first)
        return;
    if (loop->test_last) {
        if (loop->expr)
            extend_body(hoister->module, loop, fk_break_unless(hoister->module, loop->expr));
        extend_body(hoister->module, loop, tests.first);
        loop->expr = NULL;
        loop->test_last = false;
    } else {
        loop->body = fk_join(tests.first, loop->body);
        loop->trips.most++; /* the test that fails may now be made inside */
    }
}

static void hoist_stmt(Stmt *stmt, StmtList *out, void *context)
{
    Hoister *hoister = context;
    if (stmt->kind == STMT_LOOP) {
        if (stmt->step)
            hoist_step(hoister, stmt);
        if (stmt->expr)
            hoist_condition(hoister, stmt);
    } else if (stmt->kind == STMT_EXPR) {
        Expr *rest = hoist_root(hoister, stmt->expr, false, out);
        if (rest != stmt->expr) {
            fk_append_expr(hoister->module, out, rest);
            return;
        }
    } else if (stmt->expr && stmt->kind != STMT_CASE) {
        stmt->expr = hoist_root(hoister, stmt->expr, true, out);
    }
    fk_append(out, stmt);
}

bool fk_hoist(Module *module, Function *function, const Hoisting *hoisting)
{
    Hoister hoister = {.module = module, .hoisting = hoisting, .root = 1};
    function->body = fk_rewrite_stmts(function->body, hoist_stmt, &hoister);
    return hoister.has_changed;
}
