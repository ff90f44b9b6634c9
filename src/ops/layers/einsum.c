/* Einsum, as views, ReduceSum, Mul and MatMul.
 *
 * A view takes each input's diagonals and drops its axes of size 1, which leaves nothing to
 * broadcast. Then two operands at a time become one, and a label is summed over as soon as neither
 * the output nor another operand has it. */
#include <math.h>

#include "ops/families.h"
#include "ops/layers/equation.h"
#include "ops/tools/shapes.h"

/* The next pair is chosen among so many operands, which keeps the time linear in their number. */
enum { CANDIDATES = 8 };

typedef uint64_t LabelSet;

typedef struct Labelled {
    fk_value *value;
    AxisLabels labels; /* all different */
} Labelled;

typedef struct Contraction {
    Op *op;
    Equation equation;
    Labelled *operands;
    int count;
    int users[LABEL_COUNT]; /* the operands that have each label, and the output if it does */
} Contraction;

/* Labels ------------------------------------------------------------------------------------- */

static bool has_label(LabelSet set, int label)
{
    return set >> label & 1;
}

static LabelSet set_of(const AxisLabels *labels)
{
    LabelSet set = 0;
    for (int i = 0; i < labels->count; i++)
        set |= (LabelSet)1 << labels->items[i];
    return set;
}

static AxisLabels among(const AxisLabels *labels, LabelSet set)
{
    AxisLabels kept = {0};
    for (int i = 0; i < labels->count; i++)
        if (has_label(set, labels->items[i]))
            kept.items[kept.count++] = labels->items[i];
    return kept;
}

static AxisLabels followed_by(Op *op, AxisLabels labels, AxisLabels more)
{
    for (int i = 0; i < more.count; i++)
        fk_labels_append(op, &labels, more.items[i]);
    return labels;
}

static Dims dims_of(const Contraction *all, const AxisLabels *labels)
{
    Dims dims = {.rank = labels->count};
    for (int axis = 0; axis < dims.rank; axis++)
        dims.sizes[axis] = all->equation.sizes[labels->items[axis]];
    return dims;
}

static int count_elements(const Contraction *all, const AxisLabels *labels)
{
    Dims dims = dims_of(all, labels);
    return fk_op_product(all->op, &dims, 0, dims.rank);
}

static void count_users(Contraction *all, const AxisLabels *labels, int change)
{
    for (int i = 0; i < labels->count; i++)
        all->users[labels->items[i]] += change;
}

/* Those of two operands' labels that something else has too. */
static LabelSet needed_after(const Contraction *all, LabelSet a, LabelSet b)
{
    LabelSet needed = 0;
    for (int label = 0; label < LABEL_COUNT; label++)
        if (all->users[label] > has_label(a, label) + has_label(b, label))
            needed |= (LabelSet)1 << label;
    return needed & (a | b);
}

/* Operands ----------------------------------------------------------------------------------- */

/* A view with these axes. One whose label the value lacks has size 1, and one whose label it has
 * several times is their diagonal. */
static fk_value *arranged(Op *op, fk_value *value, const AxisLabels *own, AxisLabels wanted)
{
    Selection whole = fk_select_all(op, fk_dims_of(value)), view = {.dims.rank = wanted.count};
    for (int axis = 0; axis < wanted.count; axis++) {
        view.dims.sizes[axis] = 1;
        for (int from = 0; from < own->count; from++) {
            if (own->items[from] == wanted.items[axis] && whole.dims.sizes[from] > 1) {
                view.dims.sizes[axis] = whole.dims.sizes[from];
                view.strides[axis] += whole.strides[from];
            }
        }
    }
    return fk_selection_view(op, value, &view);
}

static Labelled operand_of(Op *op, fk_value *input, const AxisLabels *own)
{
    AxisLabels labels = {0};
    for (int axis = 0; axis < own->count; axis++)
        if (fk_dims_of(input).sizes[axis] > 1 && !has_label(set_of(&labels), own->items[axis]))
            fk_labels_append(op, &labels, own->items[axis]);
    return (Labelled){arranged(op, input, own, labels), labels};
}

static void sum_lone_labels(const Contraction *all, Labelled *operand)
{
    Op *op = all->op;
    LabelSet needed = needed_after(all, set_of(&operand->labels), 0);
    int64_t axes[FK_MAX_RANK];
    int count = 0;
    for (int axis = 0; axis < operand->labels.count; axis++)
        if (!has_label(needed, operand->labels.items[axis]))
            axes[count++] = axis;
    if (!count)
        return;
    operand->labels = among(&operand->labels, needed);
    operand->value =
        APPLY_WITH(op, "ReduceSum", ATTRIBUTES({"keepdims", FK_INTS(0)}), operand->value,
                   fk_op_constant(op, (Dims){1, {count}}, FK_TYPE_INT64, axes));
}

/* Pairs -------------------------------------------------------------------------------------- */

/* The batch keeps its axes if there is room, since merging them may take a copy. */
static fk_value *as_matrices(const Contraction *all, const Labelled *operand, AxisLabels batch,
                             AxisLabels rows, AxisLabels columns)
{
    enum { MOST_BATCH_AXES = FK_MAX_RANK - 3 }; /* A tuned product needs an axis for its parts. */
    Op *op = all->op;
    Dims dims = batch.count > MOST_BATCH_AXES ? (Dims){1, {count_elements(all, &batch)}}
                                              : dims_of(all, &batch);
    fk_dims_append(op, &dims, count_elements(all, &rows));
    fk_dims_append(op, &dims, count_elements(all, &columns));
    AxisLabels order = followed_by(op, followed_by(op, batch, rows), columns);
    return fk_op_reshape(op, arranged(op, operand->value, &operand->labels, order), dims);
}

static Labelled multiplied(const Contraction *all, const Labelled *a, const Labelled *b)
{
    Op *op = all->op;
    LabelSet in_a = set_of(&a->labels), in_b = set_of(&b->labels);
    LabelSet needed = needed_after(all, in_a, in_b);
    AxisLabels inner = among(&a->labels, ~needed), columns = among(&b->labels, ~in_a);
    if (!inner.count) {
        AxisLabels labels = followed_by(op, a->labels, columns);
        return (Labelled){APPLY(op, "Mul", arranged(op, a->value, &a->labels, labels),
                                arranged(op, b->value, &b->labels, labels)),
                          labels};
    }
    AxisLabels batch = among(&a->labels, in_b & needed), rows = among(&a->labels, ~in_b);
    AxisLabels labels = followed_by(op, followed_by(op, batch, rows), columns);
    fk_value *left = as_matrices(all, a, batch, rows, inner);
    fk_value *right = as_matrices(all, b, batch, inner, columns);
    return (Labelled){fk_op_reshape(op, APPLY(op, "MatMul", left, right), dims_of(all, &labels)),
                      labels};
}

static double size_of(const Contraction *all, LabelSet set)
{
    double size = 1;
    for (int label = 0; label < LABEL_COUNT; label++)
        size *= has_label(set, label) ? all->equation.sizes[label] : 1;
    return size;
}

/* How many more elements their product has than they do. */
static double growth_of(const Contraction *all, int first, int second)
{
    LabelSet a = set_of(&all->operands[first].labels), b = set_of(&all->operands[second].labels);
    return size_of(all, needed_after(all, a, b)) - size_of(all, a) - size_of(all, b);
}

static void multiply_best_pair(Contraction *all)
{
    int start = (int)fk_larger(all->count - CANDIDATES, 0), first = 0, second = 0;
    double least = INFINITY;
    for (int i = start; i < all->count; i++) {
        for (int k = i + 1; k < all->count; k++) {
            double growth = growth_of(all, i, k);
            if (growth < least) {
                least = growth;
                first = i;
                second = k;
            }
        }
    }
    Labelled *a = &all->operands[first], *b = &all->operands[second];
    Labelled product = multiplied(all, a, b);
    count_users(all, &a->labels, -1);
    count_users(all, &b->labels, -1);
    count_users(all, &product.labels, 1);
    *a = product;
    memmove(b, b + 1, (size_t)(--all->count - second) * sizeof *b);
}

static void plan_einsum(Op *op)
{
    Contraction all = {op, fk_op_read_equation(op), NEW_ARRAY(op->job, Labelled, op->input_count),
                       .count = op->input_count};
    const AxisLabels *output = &all.equation.output;
    fk_type type = fk_type_of(fk_op_require(op, 0, NUMBER_TYPES));
    bool has_empty_input = false;
    for (int i = 0; i < all.count; i++)
        has_empty_input |= fk_dims_are_empty(fk_dims_of(fk_op_require(op, i, TYPE_BIT(type))));
    if (has_empty_input) {
        fk_value *zero = fk_op_constant(op, (Dims){0}, type, NEW(op->job, int64_t));
        op->outputs[0] = fk_op_fill(op, zero, dims_of(&all, output));
        return;
    }

    count_users(&all, output, 1);
    for (int i = 0; i < all.count; i++) {
        all.operands[i] = operand_of(op, op->inputs[i], &all.equation.inputs[i]);
        count_users(&all, &all.operands[i].labels, 1);
    }
    for (int i = 0; i < all.count; i++)
        sum_lone_labels(&all, &all.operands[i]);
    while (all.count > 1)
        multiply_best_pair(&all);
    op->outputs[0] = arranged(op, all.operands->value, &all.operands->labels, *output);
}

const OpRow fk_einsum_ops[] = {
    {"Einsum", 12, 1, ANY_COUNT, plan_einsum,
     .note = "An ellipsis that the output lacks is summed over. With int64, each product of two "
             "operands has to fit."},
    {0},
};
