/* Attention and RotaryEmbedding.
 *
 * The query heads that share a key head are stacked into one matrix, so that keys and values are
 * never repeated, and the rows of a block share their fetches even when there is one query. */
#include <math.h>

#include "ops/families.h"
#include "ops/layers/shaped.h"
#include "ops/tools/layers.h"
#include "ops/tools/shapes.h"

/* The axes of queries, keys and values. */
enum { SAMPLES, HEADS, POSITIONS, FEATURES, HEADED_RANK };

/* Heads -------------------------------------------------------------------------------------- */

/* The input, of rank 3 or 4. In the first case its last axis is cut into heads, which then come
 * after the positions. */
static fk_value *cut_into_heads(Op *op, int index, const char *name, const char *attribute)
{
    fk_value *x = fk_op_require(op, index, FLOAT_TYPES);
    Dims dims = fk_dims_of(x);
    int64_t heads = fk_op_int(op, attribute, 0);
    if (dims.rank != 3 && dims.rank != HEADED_RANK)
        fk_op_fail(op, FK_ERROR_SHAPE, "%s is %s, but must have rank 3 or 4", name, SHAPE_TEXT(x));
    if (dims.rank == HEADED_RANK && heads && heads != dims.sizes[HEADS])
        fk_op_fail(op, FK_ERROR_SHAPE, "'%s' is %lld, but %s is %s", attribute, (long long)heads,
                   name, SHAPE_TEXT(x));
    if (dims.rank == HEADED_RANK)
        return x;
    if (heads < 1 || dims.sizes[2] % heads)
        fk_op_fail(op, FK_ERROR_SHAPE, "%s is %s, so it needs '%s', which must divide %d", name,
                   SHAPE_TEXT(x), attribute, dims.sizes[2]);
    fk_dims_append(op, &dims, dims.sizes[2] / heads);
    dims.sizes[2] = fk_op_size(op, heads);
    return fk_op_reshape(op, x, dims);
}

static fk_value *swap_heads_and_positions(Op *op, fk_value *x)
{
    return APPLY_WITH(op, "Transpose", ATTRIBUTES({"perm", FK_INTS(0, 2, 1, 3)}), x);
}

static bool has_joined_heads(const fk_value *x)
{
    return fk_dims_of(x).rank < HEADED_RANK;
}

/* Attention ---------------------------------------------------------------------------------- */

enum { IN_Q, IN_K, IN_V, IN_MASK, IN_PAST_KEY, IN_PAST_VALUE, IN_KEY_COUNTS };

/* The values of qk_matmul_output_mode. */
typedef enum ScoreStage { SCORES_SCALED, SCORES_MASKED, SCORES_CAPPED, SCORES_SOFTMAX } ScoreStage;

typedef struct Attention {
    Op *op;
    fk_value *queries, *keys, *values; /* The last two include the past. */
    Dims scores;                       /* as ONNX has them, with an axis for the query heads */
    int group;                         /* the query heads for each key head */
    int past;
    float scale;
    bool is_causal;
    fk_value *mask, *key_counts; /* each may be NULL */
} Attention;

static fk_value *headed_input(Op *op, int index, const char *name, const char *attribute)
{
    fk_value *x = cut_into_heads(op, index, name, attribute);
    return has_joined_heads(op->inputs[index]) ? swap_heads_and_positions(op, x) : x;
}

static fk_value *after_past(Op *op, int index, const char *name, int past, fk_value *current)
{
    Dims dims = fk_dims_of(current);
    dims.sizes[POSITIONS] = past;
    fk_value *earlier = fk_op_shaped_input(op, index, name, FLOAT_TYPES, dims);
    return earlier ? APPLY_WITH(op, "Concat", ATTRIBUTES({"axis", FK_INTS(POSITIONS)}), earlier,
                                current)
                   : current;
}

static void read_past(Attention *attention)
{
    Op *op = attention->op;
    fk_value *past_key = fk_op_input(op, IN_PAST_KEY);
    if (!past_key != !fk_op_input(op, IN_PAST_VALUE))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs both past_key and past_value, or neither");
    if (past_key && fk_dims_of(past_key).rank != HEADED_RANK)
        fk_op_fail(op, FK_ERROR_SHAPE, "past_key is %s, but must have rank 4",
                   SHAPE_TEXT(past_key));
    int past = attention->past = past_key ? fk_dims_of(past_key).sizes[POSITIONS] : 0;
    attention->keys = after_past(op, IN_PAST_KEY, "past_key", past, attention->keys);
    attention->values = after_past(op, IN_PAST_VALUE, "past_value", past, attention->values);
}

static void read_operands(Attention *attention)
{
    Op *op = attention->op;
    Dims q = fk_dims_of(attention->queries = headed_input(op, IN_Q, "Q", "q_num_heads"));
    Dims k = fk_dims_of(attention->keys = headed_input(op, IN_K, "K", "kv_num_heads"));
    Dims v = fk_dims_of(attention->values = headed_input(op, IN_V, "V", "kv_num_heads"));
    if (q.sizes[SAMPLES] != k.sizes[SAMPLES] || q.sizes[FEATURES] != k.sizes[FEATURES])
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "by heads, Q is %s and K is %s: a first or last size differs", DIMS_TEXT(q),
                   DIMS_TEXT(k));
    if (memcmp(k.sizes, v.sizes, FEATURES * sizeof *k.sizes) != 0)
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "by heads, K is %s and V is %s: only the last size may differ", DIMS_TEXT(k),
                   DIMS_TEXT(v));
    attention->group = k.sizes[HEADS] ? q.sizes[HEADS] / k.sizes[HEADS] : 1;
    if (attention->group * k.sizes[HEADS] != q.sizes[HEADS])
        fk_op_fail(op, FK_ERROR_SHAPE, "the %d heads of Q are no multiple of the %d of K",
                   q.sizes[HEADS], k.sizes[HEADS]);
    read_past(attention);
    attention->scores = q;
    attention->scores.sizes[FEATURES] = fk_dims_of(attention->keys).sizes[POSITIONS];
    attention->scale = fk_op_float(op, "scale", (float)(1 / sqrt(fmax(q.sizes[FEATURES], 1))));
}

static fk_value *broadcast_to(Op *op, const char *name, fk_value *value, Dims shape)
{
    fk_op_check_broadcasts(op, name, value, shape);
    Selection own = fk_select_all(op, fk_dims_of(value)), spread = {.dims = shape};
    for (int axis = 0; axis < own.dims.rank; axis++)
        if (own.dims.sizes[axis] > 1)
            spread.strides[shape.rank - own.dims.rank + axis] = own.strides[axis];
    return fk_selection_view(op, value, &spread);
}

/* A mask that ends early hides the other keys. Before opset 24, one of a single key broadcasts. */
static fk_value *read_mask(Op *op, Dims scores)
{
    fk_value *mask = fk_op_input(op, IN_MASK);
    if (!mask)
        return NULL;
    Dims dims = fk_dims_of(mask);
    int keys = dims.rank ? dims.sizes[dims.rank - 1] : INT32_MAX;
    if (keys < scores.sizes[FEATURES] && (keys != 1 || op->opset >= 24))
        scores.sizes[FEATURES] = keys;
    mask = broadcast_to(op, "attn_mask", mask, scores);
    if (keys)
        return mask;
    scores.sizes[FEATURES] = 1;
    return fk_op_fill(op, fk_op_constant(op, (Dims){0}, FK_TYPE_BOOL, &(bool){false}), scores);
}

static void read_masks(Attention *attention)
{
    Op *op = attention->op;
    attention->is_causal = fk_op_int(op, "is_causal", 0) != 0;
    attention->mask = read_mask(op, attention->scores);
    if (op->opset < 24 && fk_op_input(op, IN_KEY_COUNTS))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "nonpad_kv_seqlen is not an input before opset 24");
    attention->key_counts = fk_op_shaped_input(op, IN_KEY_COUNTS, "nonpad_kv_seqlen", INTEGER_TYPES,
                                               (Dims){1, {attention->scores.sizes[SAMPLES]}});
}

/* Whichever float it names, the softmax is computed in float32. */
static void check_softmax_precision(Op *op)
{
    enum { ONNX_BFLOAT16 = 16 };
    if (fk_op_int(op, "softmax_precision", 0) != ONNX_BFLOAT16 &&
        fk_type_dtype(fk_op_type(op, "softmax_precision", FK_TYPE_FLOAT32)) != FK_FLOAT32)
        fk_op_fail(op, FK_ERROR_TYPE, "'softmax_precision' must be a type of float");
}

static fk_value *products_with_keys(const Attention *attention)
{
    Op *op = attention->op;
    Dims stacked = fk_dims_of(attention->queries);
    stacked.sizes[HEADS] = fk_dims_of(attention->keys).sizes[HEADS];
    stacked.sizes[POSITIONS] *= attention->group;
    return APPLY(
        op, "MatMul", fk_op_reshape(op, attention->queries, stacked),
        APPLY_WITH(op, "Transpose", ATTRIBUTES({"perm", FK_INTS(0, 1, 3, 2)}), attention->keys));
}

/* ONNX gives an unseen key a score of minus infinity, so a query that sees none gives NaN. Padding
 * makes such queries, and their NaN would spread to all the others in the next layer. So unless the
 * scores themselves are wanted, or a mask is added that may be as low, the score is finite. */
static fk_value *masked(const Attention *attention, fk_value *products, bool is_output)
{
    bool adds_mask = attention->mask && fk_type_of(attention->mask) != FK_TYPE_BOOL;
    OpKernel kernel = {.op = attention->op, .file = "attention_mask.glsl"};
    fk_op_bind(&kernel, "Scores", products);
    fk_op_bind(&kernel, "Mask", attention->mask);
    fk_op_bind(&kernel, "Lengths", attention->key_counts);
    fk_op_define(&kernel, "GROUP=%d", attention->group);
    fk_op_define(&kernel, "QUERIES=%d", attention->scores.sizes[POSITIONS]);
    fk_op_define(&kernel, "UNSEEN=%s", is_output || adds_mask ? "-INF" : "LOWEST");
    if (!adds_mask)
        fk_op_define(&kernel, "MASK_SELECTS");
    if (attention->is_causal)
        fk_op_define(&kernel, "PAST=%d", attention->past);
    fk_op_set_floats(&kernel, "scale", &attention->scale, 1);
    return fk_op_emit(&kernel, fk_dims_of(products), FK_TYPE_FLOAT32);
}

static fk_value *scaled(Op *op, float factor, fk_value *x)
{
    return fk_op_weighted_sum(op, factor, x, 0, NULL);
}

static fk_value *scores_at(const Attention *attention, fk_value *products, ScoreStage stage,
                           bool is_output)
{
    Op *op = attention->op;
    float cap = fk_op_float(op, "softcap", 0);
    if (stage == SCORES_SCALED)
        return scaled(op, attention->scale, products);
    fk_value *scores = masked(attention, products, is_output);
    if (stage == SCORES_MASKED || !(cap > 0 && isfinite(cap)))
        return scores;
    return scaled(op, cap, APPLY(op, "Tanh", scaled(op, 1 / cap, scores)));
}

static fk_value *weighted_values(const Attention *attention, fk_value *weights)
{
    Op *op = attention->op;
    Dims dims = attention->scores;
    dims.sizes[FEATURES] = fk_dims_of(attention->values).sizes[FEATURES];
    fk_value *y = fk_op_reshape(op, APPLY(op, "MatMul", weights, attention->values), dims);
    if (!has_joined_heads(op->inputs[IN_Q]))
        return y;
    Dims joined = {
        3, {dims.sizes[SAMPLES], dims.sizes[POSITIONS], dims.sizes[HEADS] * dims.sizes[FEATURES]}};
    return fk_op_reshape(op, swap_heads_and_positions(op, y), joined);
}

static void give_output(Op *op, int index, fk_value *value, int typed_like)
{
    if (index < op->output_count)
        op->outputs[index] = fk_op_declare(op, value, fk_value_type(op->inputs[typed_like]));
}

static void plan_attention(Op *op)
{
    enum { OUT_Y, OUT_KEY, OUT_VALUE, OUT_SCORES };
    Attention attention = {.op = op};
    read_operands(&attention);
    read_masks(&attention);
    check_softmax_precision(op);
    int64_t shown = fk_op_int(op, "qk_matmul_output_mode", SCORES_SCALED);
    if (shown < SCORES_SCALED || shown > SCORES_SOFTMAX)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'qk_matmul_output_mode' is %lld, but must be 0 to 3",
                   (long long)shown);

    fk_value *products = products_with_keys(&attention);
    fk_value *weights = APPLY(op, "Softmax", scores_at(&attention, products, SCORES_CAPPED, false));
    give_output(op, OUT_Y, weighted_values(&attention, weights), IN_Q);
    give_output(op, OUT_KEY, attention.keys, IN_K);
    give_output(op, OUT_VALUE, attention.values, IN_V);
    if (op->output_count > OUT_SCORES) {
        fk_value *scores = shown == SCORES_SOFTMAX
                               ? weights
                               : scores_at(&attention, products, (ScoreStage)shown, true);
        give_output(op, OUT_SCORES, fk_op_reshape(op, scores, attention.scores), IN_Q);
    }
}

/* RotaryEmbedding ---------------------------------------------------------------------------- */

/* As `shape`, which is [batch, positions, pairs]. */
static fk_value *rotation_table(Op *op, int index, const char *name, Dims shape)
{
    enum { IN_POSITIONS = 3 };
    fk_value *table = fk_op_require(op, index, FLOAT_TYPES);
    Dims dims = fk_dims_of(table);
    bool is_cache = fk_op_input(op, IN_POSITIONS) != NULL;
    if (dims.rank != (is_cache ? 2 : 3) || dims.sizes[dims.rank - 1] != shape.sizes[2])
        fk_op_fail(op, FK_ERROR_SHAPE, "%s is %s, but must have rank %d and a last size of %d",
                   name, DIMS_TEXT(dims), is_cache ? 2 : 3, shape.sizes[2]);
    if (is_cache) {
        fk_value *positions = fk_op_require(op, IN_POSITIONS, INTEGER_TYPES);
        fk_op_check_broadcasts(op, "position_ids", positions,
                               (Dims){2, {shape.sizes[0], shape.sizes[1]}});
        table = APPLY(op, "Gather", table, positions);
    }
    return broadcast_to(op, name, table, shape);
}

static void plan_rotary_embedding(Op *op)
{
    fk_value *x = cut_into_heads(op, 0, "X", "num_heads");
    Dims dims = fk_dims_of(x);
    int sequence = has_joined_heads(op->inputs[0]) ? 1 : POSITIONS;
    int64_t turned = fk_op_int(op, "rotary_embedding_dim", 0);
    turned = turned ? turned : dims.sizes[FEATURES];
    if (turned < 0 || turned % 2 || turned > dims.sizes[FEATURES])
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "cannot rotate %lld of a head's %d elements: it takes an even number of them",
                   (long long)turned, dims.sizes[FEATURES]);
    Dims table = {3, {dims.sizes[SAMPLES], dims.sizes[sequence], (int)turned / 2}};
    OpKernel kernel = {.op = op, .file = "rotary.glsl"};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Cos", rotation_table(op, 1, "cos_cache", table));
    fk_op_bind(&kernel, "Sin", rotation_table(op, 2, "sin_cache", table));
    fk_op_define(&kernel, "SEQUENCE=%d", sequence);
    fk_op_define(&kernel, "INTERLEAVED=%d", fk_op_int(op, "interleaved", 0) != 0);
    op->outputs[0] =
        fk_op_reshape(op, fk_op_emit(&kernel, dims, FK_TYPE_FLOAT32), fk_dims_of(op->inputs[0]));
}

const OpRow fk_attention_ops[] = {
    {"Attention", 23, 3, 7, plan_attention, .typed_like = OWN_TYPES,
     .note = "The softmax is computed in float32. As in ONNX Runtime, a query that a bool mask "
             "leaves no key takes the mean of the values, and not NaN."},
    {"RotaryEmbedding", 23, 3, 4, .plan = plan_rotary_embedding},
    {0},
};
