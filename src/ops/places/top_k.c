/* Only lists of places are written, and each comparison reads its keys from the input. There are
 * three ways to the first k places of a list, and the one with the fewest fetches is taken:
 *
 * - A scan of the list for each place: one draw, for short lists.
 * - A merge sort: a draw for each doubling of the runs, most of them with one program.
 * - Pruning a long row. It is dealt into groups, and the first k places can lie only in the k
 * groups with the best leaders. That leaves two lists of about sqrt(k * length) places. */
#include "ops/places/top_k.h"

#include <math.h>

#include "ops/places/counting.h"

enum {
    FETCHES_A_DRAW = 1 << 14, /* that take as long */
    LEAST_SAVING = 1 << 18    /* for which pruning is worth its further programs */
};

typedef struct Ranking {
    Op *op;
    fk_value *keys; /* [outer, length, inner] */
    int outer, length, inner;
    int count; /* of the places that are wanted */
    bool takes_largest;
} Ranking;

/* With no `list`, the kernel takes all places in turn. */
static OpKernel ranking_kernel(const Ranking *ranking, const char *file, fk_value *list)
{
    OpKernel kernel = {.op = ranking->op, .file = file};
    fk_op_bind(&kernel, "X", ranking->keys);
    fk_op_bind(&kernel, "List", list);
    fk_op_define(&kernel, "LENGTH=%d", list ? fk_dims_of(list).sizes[1] : ranking->length);
    fk_op_define(&kernel, "LARGEST=%s", ranking->takes_largest ? "true" : "false");
    return kernel;
}

static fk_value *emit_list(const Ranking *ranking, OpKernel *kernel, int length)
{
    return fk_op_emit(kernel, (Dims){3, {ranking->outer, length, ranking->inner}}, FK_TYPE_INT64);
}

/* Costs, in fetches */

static double draw_cost(const Ranking *ranking, double fetches_a_row)
{
    return FETCHES_A_DRAW + fetches_a_row * ranking->outer * ranking->inner;
}

static double scan_cost(const Ranking *ranking, int length)
{
    double trips = (double)ranking->count * (length + 1);
    return trips > fk_longest_loop(&ranking->op->limits)
               ? INFINITY
               : draw_cost(ranking, trips * ranking->count);
}

/* Only the first `count` entries of a run are ever read, so the others may be wrong. */
static int bisections_for(const Ranking *ranking, int run)
{
    return fk_count_bisections((int)fk_smaller(run, ranking->count - 1));
}

static double merge_cost(const Ranking *ranking, int length)
{
    enum { FETCHES_A_COMPARISON = 4 };
    double cost = 0;
    for (int run = 1; run == 1 || run < length; run *= 2)
        cost += draw_cost(ranking,
                          (bisections_for(ranking, run) + 1.0) * length * FETCHES_A_COMPARISON);
    return cost;
}

static double sorting_cost(const Ranking *ranking, int length)
{
    return fmin(scan_cost(ranking, length), merge_cost(ranking, length));
}

/* Sorting */

static fk_value *merge(const Ranking *ranking, fk_value *list, int length)
{
    for (int run = 1; run == 1 || run < length; run *= 2) {
        OpKernel kernel = ranking_kernel(ranking, "top_k_merge.glsl", list);
        fk_op_define(&kernel, "MOST_BISECTIONS=%d", bisections_for(ranking, length));
        fk_op_set_ints(&kernel, "run_length", &(int32_t){run}, 1);
        fk_op_set_ints(&kernel, "bisections", &(int32_t){bisections_for(ranking, run)}, 1);
        list = emit_list(ranking, &kernel, 2 * run < length ? length : ranking->count);
    }
    return list;
}

static fk_value *first_places(const Ranking *ranking, fk_value *list)
{
    int length = list ? fk_dims_of(list).sizes[1] : ranking->length;
    if (merge_cost(ranking, length) < scan_cost(ranking, length))
        return merge(ranking, list, length);
    OpKernel kernel = ranking_kernel(ranking, "top_k_scan.glsl", list);
    return emit_list(ranking, &kernel, ranking->count);
}

/* Pruning */

typedef struct Groups {
    int count, members;
} Groups;

/* If it can, it gives both lists one length, so that they share their programs. */
static Groups deal(const Ranking *ranking)
{
    int members = (int)fmin(ceil(sqrt((double)ranking->length / ranking->count)),
                            fk_longest_loop(&ranking->op->limits));
    int64_t count =
        fk_larger(fk_divide_up(ranking->length, members), (int64_t)members * ranking->count);
    return (Groups){(int)fk_smaller(count, ranking->length), members};
}

static double pruning_cost(const Ranking *ranking, Groups groups)
{
    int candidates = groups.members * ranking->count;
    return draw_cost(ranking, ranking->length) + sorting_cost(ranking, groups.count) +
           draw_cost(ranking, candidates) + sorting_cost(ranking, candidates);
}

static fk_value *prune(const Ranking *ranking, Groups groups)
{
    OpKernel leaders = ranking_kernel(ranking, "top_k_leaders.glsl", NULL);
    fk_op_define(&leaders, "MEMBERS=%d", groups.members);
    fk_value *best = first_places(ranking, emit_list(ranking, &leaders, groups.count));

    OpKernel members = {.op = ranking->op, .file = "top_k_members.glsl"};
    fk_op_bind(&members, "Leaders", best);
    fk_op_define(&members, "GROUPS=%d", groups.count);
    fk_op_define(&members, "MEMBERS=%d", groups.members);
    return emit_list(ranking, &members, groups.members * ranking->count);
}

TopElements fk_op_top_k(Op *op, fk_value *x, int axis, int count, bool takes_largest)
{
    Dims from = fk_dims_of(x), dims = from;
    dims.sizes[axis] = count;
    if (fk_dims_count(&dims) == 0)
        return (TopElements){fk_op_constant(op, dims, fk_value_type(x), NULL),
                             fk_op_constant(op, dims, FK_TYPE_INT64, NULL)};

    Ranking ranking = {.op = op,
                       .outer = fk_op_product(op, &from, 0, axis),
                       .length = from.sizes[axis],
                       .inner = fk_op_product(op, &from, axis + 1, from.rank),
                       .count = count,
                       .takes_largest = takes_largest};
    fk_op_check_places(op, ranking.length);
    ranking.keys = fk_op_reshape(op, x, (Dims){3, {ranking.outer, ranking.length, ranking.inner}});
    Groups groups = deal(&ranking);
    bool prunes =
        pruning_cost(&ranking, groups) + LEAST_SAVING < sorting_cost(&ranking, ranking.length);
    fk_value *places = first_places(&ranking, prunes ? prune(&ranking, groups) : NULL);

    OpKernel kernel = {.op = op, .file = "top_k_values.glsl"};
    fk_op_bind(&kernel, "X", ranking.keys);
    fk_op_bind(&kernel, "Places", places);
    fk_value *values = fk_op_emit(&kernel, fk_dims_of(places), fk_value_type(x));
    return (TopElements){fk_op_reshape(op, values, dims), fk_op_reshape(op, places, dims)};
}
