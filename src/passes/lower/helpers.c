/* The functions and tables that stand in for operations on the module's own arrays.
 *
 * Their code is flat, with a statement for each part. A loop would be shorter, but drivers that
 * limit loops would charge it to the kernel's budget. */
#include "codegen/code.h"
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

/* What a helper is being made for. */
typedef struct HelperOrder {
    Helpers *helpers;
    const Type *type;
    Expr *table; /* the constant of that type, if it is for one */
} HelperOrder;

static Expr *part(Code *code, Expr *whole, int number)
{
    return part_of(code->module, whole, number);
}

/* Assigns if the index is `number`. ES 1.00 has no ?: for structs. */
static void put_choice(Code *code, Expr *index, int number, Expr *target, Expr *value)
{
    Expr *is_chosen = OP(index, EQUAL, INT(number));
    if (fk_is_basic(value->type))
        SET(target, SELECT(is_chosen, value, fk_clone_expr(code->module, target)));
    else
        fk_put_if(code, is_chosen, STMT_EXPR, fk_assign(code->module, target, value));
}

static Expr *element(Code *code, const Expr *items, int number)
{
    Module *module = code->module;
    Expr *whole = fk_value_of(items) ? fk_constant_of(module, items) : fk_clone_expr(module, items);
    return fk_evaluate(module, part(code, whole, number));
}

/* The memory that Mesa takes to compile grows with the square of the number of choices in a row, so
 * a long array is chosen from in two steps: first a page, and then an element of that. */
static Expr *choose_by_pages(Code *code, Helpers *helpers, const Expr *items, Expr *index)
{
    int count = count_parts(items->type);
    SET(index, SELECT(OP(index, LESS, INT(count)), index, INT(0)));
    Expr *page = fk_local_array(code, items->type->element, PAGE_LENGTH, "page");
    Expr *start = fk_local(code, "start", INT(0));
    for (int first = 0; first < count; first += PAGE_LENGTH) {
        Stmt *turn = fk_begin_if(code, first ? OP(index, GREATER_EQUAL, INT(first)) : NULL);
        for (int i = 0; i < PAGE_LENGTH && first + i < count; i++)
            SET(ITEM(page, i), element(code, items, first + i));
        if (first)
            SET(start, INT(first));
        fk_end(code, turn);
    }
    return fk_helper_call(helpers, HELPER_GET, (Expr *[]){page, OP(index, MINUS, start)}, code->at);
}

/* An index out of range reads the first element. */
static void write_get(Code *code, const HelperOrder *order)
{
    Expr *items = order->table ? order->table : fk_param(code, VAR_IN, order->type, "items");
    Expr *index = fk_param(code, VAR_IN, TYPE_INT, "index");
    int count = count_parts(order->type);
    bool is_long = count > 2 * PAGE_LENGTH;
    Expr *item = fk_local(code, "item",
                          is_long ? choose_by_pages(code, order->helpers, items, index)
                                  : element(code, items, 0));
    for (int i = 1; !is_long && i < count; i++)
        put_choice(code, index, i, item, element(code, items, i));
    RETURN(item);
}

/* An index out of range writes nothing. */
static void write_set(Code *code, const HelperOrder *order)
{
    Expr *items = fk_param(code, VAR_INOUT, order->type, "items");
    Expr *index = fk_param(code, VAR_IN, TYPE_INT, "index");
    Expr *item = fk_param(code, VAR_IN, fk_element_type(order->type), "item");
    for (int i = 0; i < count_parts(order->type); i++)
        put_choice(code, index, i, part(code, items, i), item);
}

static void write_copy(Code *code, const HelperOrder *order)
{
    Expr *to = fk_param(code, VAR_OUT, order->type, "to");
    Expr *from = fk_param(code, VAR_IN, order->type, "from");
    for (int i = 0; i < count_parts(order->type); i++)
        SET(part(code, to, i), part(code, from, i));
}

static void write_equal(Code *code, const HelperOrder *order)
{
    Expr *left = fk_param(code, VAR_IN, order->type, "left");
    Expr *right = fk_param(code, VAR_IN, order->type, "right");
    Expr *same = fk_local(code, "same", fk_bool(code->module, true, code->at));
    for (int i = 0; i < count_parts(order->type); i++)
        SET(same, OP(same, AND, OP(part(code, left, i), EQUAL, part(code, right, i))));
    RETURN(same);
}

static const struct {
    const char *name;
    void (*write)(Code *code, const HelperOrder *order);
} recipes[] = {
    [HELPER_GET] = {"fk_get", write_get},
    [HELPER_SET] = {"fk_set", write_set},
    [HELPER_COPY] = {"fk_copy", write_copy},
    [HELPER_EQUAL] = {"fk_equal", write_equal},
};

static Function *make_function(HelperKind kind, const HelperOrder *order, Location at)
{
    Module *module = order->helpers->module;
    fk_grow(module, (size_t)count_parts(order->type) * NODES_PER_PART, at);
    Code code = fk_begin_function(module, recipes[kind].name);
    code.at = code.function->at = at;
    code.function->surveyed_in = 1; /* so its calls are known to have no effects */
    code.function->passes_done = SIZE_MAX;
    recipes[kind].write(&code, order);
    return code.function;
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
        function = make_function(kind, &(HelperOrder){helpers, type, table ? args[0] : NULL}, at);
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
        const char *name = constant->kind == EXPR_VAR ? constant->var->name->text : "table";
        table = fk_own_var(module, name, constant->type, VAR_GLOBAL, constant->at);
        fk_map_set(module->job, &helpers->made, key, table);
        fk_append_filling(module, &helpers->startup, fk_var_ref(module, table, table->at),
                          constant);
    }
    return table;
}
