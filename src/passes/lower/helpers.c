/* The functions and tables that stand in for operations on the module's own arrays.
 *
 * Their code is flat, with a statement for each part. A loop would be shorter, but drivers that
 * limit loops would charge it to the kernel's budget. */
#include "glsl/tree/evaluate.h"
#include "passes/lower/parts.h"

/* About what a statement for one part is made of. */
enum { NODES_PER_PART = 8 };

enum { PAGE_LENGTH = 16 };

/* Parts: the elements of an array, a matrix or a vector, or the fields of a struct. */

static int count_parts(const Type *type)
{
    return type->base == BASE_STRUCT ? type->record->field_count : fk_index_count(type);
}

static Expr *part_of(Module *module, Expr *whole, int number)
{
    if (whole->type->base == BASE_STRUCT)
        return fk_field(module, whole, number);
    return fk_index(module, whole, fk_int(module, number, whole->at));
}

void fk_append_filling(Module *module, StmtList *out, Expr *target, Expr *value)
{
    const Scalar *scalars = fk_value_of(value);
    if (!value->type->has_array || (!scalars && value->kind != EXPR_CONSTRUCT)) {
        fk_append(out, fk_expr_stmt(module, fk_assign(module, target, value)));
        return;
    }
    int count = count_parts(value->type);
    fk_grow(module, (size_t)count * NODES_PER_PART / 2, value->at);
    for (int i = 0, offset = 0; i < count; i++) {
        Expr *part = part_of(module, fk_clone_expr(module, target), i);
        fk_append_filling(module, out, part,
                          scalars ? fk_constant(module, part->type, scalars + offset, value->at)
                                  : value->args[i]);
        offset += part->type->scalars;
    }
}

/* Functions. */

typedef struct Builder {
    Module *module;
    Function *function;
    Helpers *helpers;
    const Type *type;  /* that the helper is for */
    const Expr *table; /* the constant that it is for, if it is for one */
    StmtList body;
} Builder;

static Var *add_parameter(Builder *b, const char *name, const Type *type, Storage storage)
{
    Var *var =
        fk_var_new(b->module, fk_name(b->module->names, name), type, storage, b->function->at);
    b->function->params[b->function->param_count++] = var;
    return var;
}

static Expr *ref(const Builder *b, Var *var)
{
    return fk_var_ref(b->module, var, b->function->at);
}

static Expr *part(const Builder *b, Var *whole, int number)
{
    return part_of(b->module, ref(b, whole), number);
}

static void add_assignment(Builder *b, Expr *target, Expr *value)
{
    fk_append(&b->body, fk_expr_stmt(b->module, fk_assign(b->module, target, value)));
}

/* Assigns if the index is `number`. ES 1.00 has no ?: for structs. */
static void add_choice(Builder *b, Var *index, int number, Expr *target, Expr *value)
{
    Module *module = b->module;
    Expr *is_chosen =
        fk_binary(module, TOKEN_EQUAL, ref(b, index), fk_int(module, number, index->at));
    if (fk_is_basic(value->type)) {
        Expr *unchanged = fk_clone_expr(module, target);
        add_assignment(b, target, fk_select(module, is_chosen, value, unchanged));
    } else {
        Stmt *assignment = fk_expr_stmt(module, fk_assign(module, target, value));
        fk_append(&b->body, fk_if(module, is_chosen, assignment, NULL));
    }
}

static void add_return(Builder *b, Var *result)
{
    Stmt *stmt = fk_stmt_new(b->module, STMT_RETURN, result->at);
    stmt->expr = ref(b, result);
    fk_append(&b->body, stmt);
    b->function->result = result->type;
}

static Expr *element(const Builder *b, const Expr *items, int number)
{
    Expr *whole =
        fk_value_of(items) ? fk_constant_of(b->module, items) : fk_clone_expr(b->module, items);
    return fk_evaluate(b->module, part_of(b->module, whole, number));
}

static Expr *number(const Builder *b, int value)
{
    return fk_int(b->module, value, b->function->at);
}

/* The memory that Mesa takes to compile grows with the square of the number of choices in a row, so
 * a long array is chosen from in two steps: first a page, and then an element of that. */
static Expr *choose_by_pages(Builder *b, const Expr *items, Var *index)
{
    Module *module = b->module;
    Location at = b->function->at;
    int count = count_parts(b->type);
    Expr *is_inside = fk_binary(module, TOKEN_LESS, ref(b, index), number(b, count));
    add_assignment(b, ref(b, index), fk_select(module, is_inside, ref(b, index), number(b, 0)));
    const Type *page_type = fk_array_type(module, b->type->element, PAGE_LENGTH, at);
    Var *page = fk_temporary(module, &b->body, "page", page_type, NULL, at);
    Var *start = fk_temporary(module, &b->body, "start", TYPE_INT, number(b, 0), at);
    for (int first = 0; first < count; first += PAGE_LENGTH) {
        StmtList turn = {0};
        for (int i = 0; i < PAGE_LENGTH && first + i < count; i++)
            fk_append_expr(module, &turn,
                           fk_assign(module, part(b, page, i), element(b, items, first + i)));
        if (first == 0) {
            fk_append_all(&b->body, turn.first);
            continue;
        }
        fk_append(&turn, fk_set(module, start, number(b, first)));
        Expr *is_reached = fk_binary(module, TOKEN_GREATER_EQUAL, ref(b, index), number(b, first));
        fk_append(&b->body, fk_if(module, is_reached, turn.first, NULL));
    }
    Expr *args[] = {ref(b, page), fk_binary(module, TOKEN_MINUS, ref(b, index), ref(b, start))};
    return fk_helper_call(b->helpers, HELPER_GET, args, at);
}

/* An index out of range reads the first element. */
static void build_get(Builder *b)
{
    const Expr *items = b->table ? b->table : ref(b, add_parameter(b, "items", b->type, VAR_IN));
    Var *index = add_parameter(b, "index", TYPE_INT, VAR_IN);
    int count = count_parts(b->type);
    bool is_long = count > 2 * PAGE_LENGTH;
    Var *item =
        fk_temporary(b->module, &b->body, "item", fk_element_type(b->type),
                     is_long ? choose_by_pages(b, items, index) : element(b, items, 0), index->at);
    for (int i = 1; !is_long && i < count; i++)
        add_choice(b, index, i, ref(b, item), element(b, items, i));
    add_return(b, item);
}

/* An index out of range writes nothing. */
static void build_set(Builder *b)
{
    Var *items = add_parameter(b, "items", b->type, VAR_INOUT);
    Var *index = add_parameter(b, "index", TYPE_INT, VAR_IN);
    Var *item = add_parameter(b, "item", fk_element_type(b->type), VAR_IN);
    for (int i = 0; i < count_parts(b->type); i++)
        add_choice(b, index, i, part(b, items, i), ref(b, item));
}

static void build_copy(Builder *b)
{
    Var *to = add_parameter(b, "to", b->type, VAR_OUT);
    Var *from = add_parameter(b, "from", b->type, VAR_IN);
    for (int i = 0; i < count_parts(b->type); i++)
        add_assignment(b, part(b, to, i), part(b, from, i));
}

static void build_equal(Builder *b)
{
    Module *module = b->module;
    Var *left = add_parameter(b, "left", b->type, VAR_IN);
    Var *right = add_parameter(b, "right", b->type, VAR_IN);
    Var *same = fk_temporary(module, &b->body, "same", TYPE_BOOL, fk_bool(module, true, left->at),
                             left->at);
    for (int i = 0; i < count_parts(b->type); i++) {
        Expr *test = fk_binary(module, TOKEN_EQUAL, part(b, left, i), part(b, right, i));
        add_assignment(b, ref(b, same), fk_binary(module, TOKEN_AND, ref(b, same), test));
    }
    add_return(b, same);
}

static const struct {
    const char *name;
    void (*build)(Builder *b);
    int arguments;
} recipes[] = {
    [HELPER_GET] = {"fk_get", build_get, 2},
    [HELPER_SET] = {"fk_set", build_set, 3},
    [HELPER_COPY] = {"fk_copy", build_copy, 2},
    [HELPER_EQUAL] = {"fk_equal", build_equal, 2},
};

static Function *make_function(Builder *b, HelperKind kind, Location at)
{
    Module *module = b->module;
    fk_grow(module, (size_t)count_parts(b->type) * NODES_PER_PART, at);
    b->function = NEW(module->job, Function);
    *b->function = (Function){.name = fk_name(module->names, recipes[kind].name),
                              .result = TYPE_VOID,
                              .at = at,
                              .params = NEW_ARRAY(module->job, Var *, recipes[kind].arguments),
                              .is_trusted = true,
                              .surveyed_in = 1, /* so its calls are known to have no effects */
                              .passes_done = SIZE_MAX};
    recipes[kind].build(b);
    b->function->body = b->body.first;
    return b->function;
}

/* Addresses, interned so that they can be looked up as a name is. */
static const Name *key_of(Helpers *helpers, const Type *type, const void *recipe,
                          const Scalar *value)
{
    const void *addresses[] = {type, recipe, value};
    return fk_intern(&helpers->keys, (const char *)addresses, sizeof addresses);
}

Expr *fk_helper_call(Helpers *helpers, HelperKind kind, Expr *const *args, Location at)
{
    Module *module = helpers->module;
    const Type *type = args[0]->type;
    /* A constant table is written into a helper of its own, and is no argument. */
    const Scalar *table =
        kind == HELPER_GET && type->base == BASE_ARRAY && !type->element->has_array
            ? fk_value_of(args[0])
            : NULL;
    const Name *key = key_of(helpers, type, &recipes[kind], table);
    Function *function = fk_map_get(&helpers->made, key);
    if (!function) {
        Builder builder = {
            .module = module, .helpers = helpers, .type = type, .table = table ? args[0] : NULL};
        function = make_function(&builder, kind, at);
        fk_map_set(module->job, &helpers->made, key, function);
        PUSH(module->job, helpers->functions, function);
    }
    return fk_call(module, function, table ? args + 1 : args, at);
}

/* Tables. */

Var *fk_helper_table(Helpers *helpers, Expr *constant)
{
    Module *module = helpers->module;
    const Name *key = key_of(helpers, constant->type, NULL, fk_value_of(constant));
    Var *table = fk_map_get(&helpers->made, key);
    if (!table) {
        const Name *name =
            constant->kind == EXPR_VAR ? constant->var->name : fk_name(module->names, "table");
        table = fk_var_new(module, name, constant->type, VAR_GLOBAL, constant->at);
        table->is_private = true;
        fk_map_set(module->job, &helpers->made, key, table);
        fk_append_filling(module, &helpers->startup, fk_var_ref(module, table, table->at),
                          constant);
    }
    return table;
}
