/* A fragment cannot write elsewhere, so each cell has to find its updates.
 *
 * Where @scatter is quick, it combines floats, or finds the number of a cell's last update.
 * Otherwise the updates are sorted by their cells, on the host if it knows those. A scan within
 * each cell's run then leaves the total at its end. The steps are ordinary operators, so integers
 * wrap, or fault, as they do in those. */
#include "ops/places/updates.h"

#include "ops/places/counting.h"
#include "ops/places/top_k.h"
#include "ops/tools/shapes.h"

/* Larger tables are left to the device, which makes them once if the cells are constant. */
enum { LARGEST_TABLE = 1 << 20 };

static const struct RuleSpelling {
    const char *scatter, *for_numbers, *for_bools;
} spellings[] = {
    [UPDATE_REPLACE] = {"max", NULL, NULL}, [UPDATE_ADD] = {"add", "Add", "Or"},
    [UPDATE_MUL] = {NULL, "Mul", "And"},    [UPDATE_MIN] = {"min", "Min", "And"},
    [UPDATE_MAX] = {"max", "Max", "Or"},
};

typedef struct Updating {
    Op *op;
    Updates updates;
    int count, cell_count, slice_size, slice_rank;
    Dims table; /* with an entry for each cell, so that it broadcasts to the data */
} Updating;

/* The updates, sorted by their cells. */
typedef struct Routes {
    fk_value *order, *cells; /* NULL if `last` numbers the updates as they are given */
    int longest_run;
    fk_value *last; /* a table of the position of each cell's last update, or -1 */
} Routes;

/* Taking slices */

static HostNumber twin_take(const HostElement *element)
{
    enum { X, PICKS, REST };
    int64_t pick = fk_operand(element, PICKS).integer;
    if (pick < 0)
        return fk_operand(element, REST);
    Dims from = fk_dims_of(element->inputs[X]);
    int at[FK_MAX_RANK] = {0}, leading = from.rank - *(const int *)element->settings;
    for (int axis = leading; axis < from.rank; axis++)
        at[axis] = element->index[axis + element->dims.rank - from.rank];
    for (int axis = leading - 1; axis >= 0; axis--) {
        at[axis] = (int)(pick % from.sizes[axis]);
        pick /= from.sizes[axis];
    }
    return fk_number_at(element->inputs[X], at);
}

/* See scatter_take.glsl. `picks` has a size of 1 for each axis of a slice. */
static fk_value *take(const Updating *updating, fk_value *slices, fk_value *picks, fk_value *rest)
{
    Dims dims = fk_dims_of(picks), data = fk_dims_of(updating->updates.data);
    for (int back = 1; back <= updating->slice_rank; back++)
        dims.sizes[dims.rank - back] = data.sizes[data.rank - back];
    OpKernel kernel = {.op = updating->op,
                       .file = "scatter_take.glsl",
                       .twin = fk_type_of(picks) == FK_TYPE_FLOAT32 ? NULL : twin_take,
                       .settings = &updating->slice_rank};
    fk_op_bind(&kernel, "X", slices);
    fk_op_bind(&kernel, "Picks", picks);
    fk_op_bind(&kernel, "Rest", rest);
    fk_op_define(&kernel, "SLICE_RANK=%d", updating->slice_rank);
    return fk_op_emit(&kernel, dims, fk_value_type(updating->updates.data));
}

static fk_value *combine(const Updating *updating, fk_value *a, fk_value *b)
{
    const struct RuleSpelling *rule = &spellings[updating->updates.rule];
    return APPLY(updating->op, fk_type_of(a) == FK_TYPE_BOOL ? rule->for_bools : rule->for_numbers,
                 a, b);
}

/* Where there is no pick, `target` stays as it is. */
static fk_value *apply_picks(const Updating *updating, fk_value *target, fk_value *slices,
                             fk_value *picks)
{
    Op *op = updating->op;
    UpdateRule rule = updating->updates.rule;
    fk_value *neutral = target;
    if (rule == UPDATE_ADD || rule == UPDATE_MUL)
        neutral =
            fk_op_cast(op, fk_op_constant(op, (Dims){0}, FK_TYPE_BOOL, &(bool){rule == UPDATE_MUL}),
                       fk_value_type(target));
    fk_value *taken = take(updating, slices, picks, neutral);
    return rule == UPDATE_REPLACE ? taken : combine(updating, target, taken);
}

/* By @scatter */

static bool suits_scatter(const Updating *updating)
{
    UpdateRule rule = updating->updates.rule;
    bool combines = rule != UPDATE_REPLACE;
    if (!spellings[rule].scatter ||
        (combines && fk_type_of(updating->updates.data) != FK_TYPE_FLOAT32))
        return false;
    int64_t width = combines ? updating->slice_size : 1;
    return fk_op_scatters_quickly(updating->op, updating->count * width,
                                  updating->cell_count * width, rule == UPDATE_ADD);
}

static fk_value *scatter(const Updating *updating)
{
    Op *op = updating->op;
    const Updates *updates = &updating->updates;
    bool combines = updates->rule != UPDATE_REPLACE;
    Dims points = {2, {updating->count, combines ? updating->slice_size : 1}};
    OpKernel kernel = {.op = op, .file = "scatter_points.glsl"};
    fk_op_bind(&kernel, "Cells",
               fk_op_reshape(op, updates->cells, (Dims){2, {updating->count, 1}}));
    fk_op_bind(&kernel, "Updates", combines ? fk_op_reshape(op, updates->slices, points) : NULL);
    fk_op_define(&kernel, "COMBINATION=%s", spellings[updates->rule].scatter);
    fk_op_define(&kernel, "CELLS=%d", updating->cell_count);
    fk_op_define(&kernel, "WIDTH=%d", points.sizes[1]);
    fk_value *totals = fk_op_reshape(op, fk_op_emit(&kernel, points, FK_TYPE_FLOAT32),
                                     combines ? fk_dims_of(updates->data) : updating->table);
    return combines ? combine(updating, updates->data, totals)
                    : take(updating, updates->slices, totals, updates->data);
}

/* By sorting */

static int known_cell(const Updating *updating, int update)
{
    return (int)fk_number_at(updating->updates.cells, &update).integer;
}

/* A counting sort. It turns each cell's `last` update into the end of its run. */
static void sort_on_host(const Updating *updating, const int *run_lengths, int32_t *last,
                         Routes *routes)
{
    Op *op = updating->op;
    for (int cell = 0, start = 0; cell < updating->cell_count; start += run_lengths[cell++])
        last[cell] = run_lengths[cell] ? start - 1 : -1;
    int32_t *order = NEW_ARRAY(op->job, int32_t, updating->count);
    int32_t *cells = NEW_ARRAY(op->job, int32_t, updating->count);
    for (int i = 0; i < updating->count; i++) {
        int cell = known_cell(updating, i), position = ++last[cell];
        order[position] = i;
        cells[position] = cell;
    }
    routes->order = fk_op_constant(op, (Dims){1, {updating->count}}, FK_TYPE_INT32, order);
    routes->cells = fk_op_constant(op, (Dims){1, {updating->count}}, FK_TYPE_INT32, cells);
}

static Routes route_on_host(const Updating *updating)
{
    Op *op = updating->op;
    Routes routes = {0};
    int *run_lengths = NEW_ARRAY(op->job, int, updating->cell_count);
    int32_t *last = NEW_ARRAY(op->job, int32_t, updating->cell_count);
    for (int cell = 0; cell < updating->cell_count; cell++)
        last[cell] = -1;
    for (int i = 0; i < updating->count; i++) {
        int cell = known_cell(updating, i);
        last[cell] = i;
        routes.longest_run = (int)fk_larger(routes.longest_run, ++run_lengths[cell]);
    }
    if (routes.longest_run > 1 && updating->updates.rule != UPDATE_REPLACE)
        sort_on_host(updating, run_lengths, last, &routes);
    routes.last = fk_op_constant(op, updating->table, FK_TYPE_INT32, last);
    return routes;
}

static Routes route_on_device(const Updating *updating)
{
    Op *op = updating->op;
    TopElements sorted = {.values = updating->updates.cells};
    if (updating->count > 1)
        sorted = fk_op_top_k(op, updating->updates.cells, 0, updating->count, false);
    bool replaces = updating->updates.rule == UPDATE_REPLACE;
    OpKernel kernel = {.op = op, .file = "scatter_search.glsl"};
    fk_op_bind(&kernel, "Cells", sorted.values);
    fk_op_bind(&kernel, "Order", replaces ? sorted.places : NULL);
    fk_op_define(&kernel, "BISECTIONS=%d", fk_count_bisections(updating->count - 1));
    fk_value *last = fk_op_emit(&kernel, updating->table, FK_TYPE_INT32);
    return replaces ? (Routes){.last = last}
                    : (Routes){sorted.places, sorted.values, updating->count, last};
}

static HostNumber twin_partners(const HostElement *element)
{
    int own = element->index[0], partner = own - *(const int32_t *)element->settings;
    bool is_same = partner >= 0 && fk_number_at(element->inputs[0], &partner).integer ==
                                       fk_number_at(element->inputs[0], &own).integer;
    return (HostNumber){.integer = is_same ? partner : -1};
}

/* Each step doubles how much of its run a slice has taken in. */
static fk_value *running_totals(const Updating *updating, const Routes *routes)
{
    Op *op = updating->op;
    Dims list = {1, {updating->count}};
    for (int axis = 0; axis < updating->slice_rank; axis++)
        fk_dims_append(op, &list, 1);
    fk_value *totals =
        take(updating, updating->updates.slices, fk_op_reshape(op, routes->order, list), NULL);
    for (int32_t gap = 1; gap < routes->longest_run; gap *= 2) {
        OpKernel kernel = {op, "scatter_partners.glsl", twin_partners, .settings = &gap};
        fk_op_bind(&kernel, "Cells", routes->cells);
        fk_op_set_ints(&kernel, "gap", &gap, 1);
        totals = apply_picks(updating, totals, totals, fk_op_emit(&kernel, list, FK_TYPE_INT32));
    }
    return totals;
}

fk_value *fk_op_update(Op *op, const Updates *updates)
{
    Dims data = fk_dims_of(updates->data);
    Updating updating = {.op = op,
                         .updates = *updates,
                         .count = fk_dims_of(updates->cells).sizes[0],
                         .cell_count = fk_op_product(op, &data, 0, updates->depth),
                         .slice_size = fk_op_product(op, &data, updates->depth, data.rank),
                         .slice_rank = data.rank - updates->depth,
                         .table = data};
    for (int axis = updates->depth; axis < data.rank; axis++)
        updating.table.sizes[axis] = 1;
    int64_t largest = fk_larger(updating.count, updating.cell_count);
    fk_op_check_places(op, largest);

    bool suits_host = updates->are_known && largest <= LARGEST_TABLE;
    if (!suits_host && updating.count > 1 && suits_scatter(&updating))
        return scatter(&updating);
    Routes routes = suits_host ? route_on_host(&updating) : route_on_device(&updating);
    fk_value *slices = routes.order ? running_totals(&updating, &routes) : updates->slices;
    return apply_picks(&updating, updates->data, slices, routes.last);
}
