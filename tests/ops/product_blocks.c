/* MatMul and Gemm in blocks. */
#include "ops/blocks.h"

typedef struct Product {
    Dims a, b;
    Path path;
    const Config *config;  /* [es300] */
    bool turns_a, turns_b; /* For Gemm; the shapes above are those before turning. */
    bool b_is_constant;
} Product;

/* A vector as a matrix of one row or one column. */
static Host as_matrices(const Host *host, bool is_column)
{
    Host matrices = *host;
    if (host->dims.rank == 1)
        matrices.dims = is_column ? DIMS((int)host->count, 1) : DIMS(1, (int)host->count);
    return matrices;
}

/* The matrix that broadcasts to this place in a batch. */
static const double *matrix_at(const Host *host, Dims batch, size_t place)
{
    int index[FK_MAX_RANK + 2] = {0};
    index_at(batch, place, index);
    int *own = index + batch.rank + 2 - host->dims.rank;
    for (int axis = 0; axis < host->dims.rank; axis++)
        own[axis] %= host->dims.sizes[axis];
    return host->values + offset_at(host->dims, own);
}

static Host *multiplied(const Host *left, const Host *right)
{
    Host a = as_matrices(left, false), b = as_matrices(right, true);
    int rows = a.dims.sizes[a.dims.rank - 2], length = a.dims.sizes[a.dims.rank - 1];
    int columns = b.dims.sizes[b.dims.rank - 1];
    Dims batch = a.dims.rank > b.dims.rank ? a.dims : b.dims;
    for (int back = 3; back <= a.dims.rank && back <= b.dims.rank; back++)
        batch.sizes[batch.rank - back] =
            (int)fmax(a.dims.sizes[a.dims.rank - back], b.dims.sizes[b.dims.rank - back]);
    batch.rank -= 2;
    Dims shape = batch;
    if (left->dims.rank > 1)
        shape.sizes[shape.rank++] = rows;
    if (right->dims.rank > 1)
        shape.sizes[shape.rank++] = columns;

    Host *y = new_host(F32, shape);
    double *sum = y->values;
    for (size_t place = 0; place < dims_count(batch); place++) {
        const double *from_a = matrix_at(&a, batch, place), *from_b = matrix_at(&b, batch, place);
        for (int i = 0; i < rows * columns; i++, sum++)
            for (int k = 0; k < length; k++)
                *sum += from_a[i / columns * length + k] * from_b[k * columns + i % columns];
    }
    return y;
}

static Host *transposed(const Host *matrix)
{
    size_t rows = (size_t)matrix->dims.sizes[0], columns = (size_t)matrix->dims.sizes[1];
    Host *result = new_host(F32, DIMS((int)columns, (int)rows));
    for (size_t i = 0; i < matrix->count; i++)
        result->values[i % columns * rows + i / columns] = matrix->values[i];
    result->constant = matrix->constant;
    return result;
}

static void expect_product_of(const Host *a, const Host *b, Product product)
{
    if (!takes_trial(product.config))
        return;
    Trial trial = start_trial(product.config);
    fk_value *factors[] = {put(trial.bench, product.turns_a ? transposed(a) : a),
                           put(trial.bench, product.turns_b ? transposed(b) : b)};
    fk_attribute turns[] = {int_attribute("transA", product.turns_a),
                            int_attribute("transB", product.turns_b)};
    fk_op_desc desc = {"MatMul", .inputs = {factors, 2}};
    if (product.turns_a || product.turns_b)
        desc =
            (fk_op_desc){"Gemm", .inputs = desc.inputs, .attributes = turns, .attribute_count = 2};
    finish_trial(&trial, add_op(&trial, desc), multiplied(a, b), product.path);
}

#define EXPECT_PRODUCT(...) expect_product((Product){.a = __VA_ARGS__})
static void expect_product(Product product)
{
    Host *a = whole_numbers(product.a), *b = whole_numbers(product.b);
    b->constant = product.b_is_constant;
    expect_product_of(a, b, product);
}

TEST(products_have_blocks_of_every_height)
{
    FOR_EACH_CASE (number, 8) {
        int layers = number % 8 + 1, length = random_int(130, 170);
        EXPECT_PRODUCT(DIMS(layers, length), DIMS(length, random_int(130, 170)), {layers});
        EXPECT_PRODUCT(DIMS(layers, length), DIMS(length, 131), {layers}, &es100);
    }
}

TEST(products_of_odd_sizes_are_right_on_every_device)
{
    FOR_EACH_CASE (number, 1) {
        Dims a = DIMS(47, 33), b = DIMS(33, 29);
        EXPECT_PRODUCT(a, b, {8}, &es300);
        EXPECT_PRODUCT(a, b, {8}, &gl330);
        EXPECT_PRODUCT(a, b, {8}, &es100);
        EXPECT_PRODUCT(a, b, {1}, &one_attachment);
        EXPECT_PRODUCT(a, b, {8}, &halves);
        EXPECT_PRODUCT(a, b, {8}, &small_textures);
        EXPECT_PRODUCT(a, b, {8}, &short_loops);
        EXPECT_PRODUCT(a, b, {1}, &one_attachment_es100);
        EXPECT_PRODUCT(a, b, {8}, &halves_es100);
        EXPECT_PRODUCT(a, b, {8}, &small_textures_es100);
        EXPECT_PRODUCT(a, b, {8}, &short_loops_es100);
    }
}

TEST(factors_may_be_transposed)
{
    FOR_EACH_CASE (number, 1) {
        Dims a = DIMS(23, 35), b = DIMS(35, 26);
        EXPECT_PRODUCT(a, b, {8}, .turns_a = true);
        EXPECT_PRODUCT(a, b, {8}, .turns_b = true);
        EXPECT_PRODUCT(a, b, {8}, .turns_b = true, .b_is_constant = true);
        EXPECT_PRODUCT(a, b, {8}, &es100, .turns_a = true, .turns_b = true);
    }
}

TEST(batches_of_products_broadcast)
{
    FOR_EACH_CASE (number, 1) {
        EXPECT_PRODUCT(DIMS(3, 1, 11, 18), DIMS(5, 18, 9), {6});
        EXPECT_PRODUCT(DIMS(5, 31), DIMS(2, 3, 31, 21), {5}, .b_is_constant = true);
        EXPECT_PRODUCT(DIMS(2, 1, 2, 1, 2, 9, 18), DIMS(3, 1, 18, 6), {5}, &es100);
    }
}

TEST(short_matrices_that_share_a_factor_share_blocks)
{
    FOR_EACH_CASE (number, 1)
        EXPECT_PRODUCT(DIMS(2, 5, 3, 67), DIMS(67, 10), {6});
}

TEST(vectors_multiply_from_either_side_in_one_pass)
{
    FOR_EACH_CASE (number, 1) {
        EXPECT_PRODUCT(DIMS(131), DIMS(131, 141), {1, 1});
        EXPECT_PRODUCT(DIMS(141, 131), DIMS(131), {1, 1});
        EXPECT_PRODUCT(DIMS(141, 131), DIMS(131, 1), {1, 1}, &es100);
        EXPECT_PRODUCT(DIMS(3, 45, 130), DIMS(3, 130, 1), {1, 1});
        EXPECT_PRODUCT(DIMS(130), DIMS(3, 130, 45), {1, 1});
        EXPECT_PRODUCT(DIMS(1, 131), DIMS(131, 141), {1, 1}, .turns_b = true,
                       .b_is_constant = true);
        EXPECT_PRODUCT(DIMS(141, 131), DIMS(131, 1), {1, 1}, .turns_a = true);
    }
}

TEST(small_products_take_one_plain_pass)
{
    FOR_EACH_CASE (number, 1)
        EXPECT_PRODUCT(DIMS(16, 15), DIMS(15, 16), {0, 1});
}

TEST(long_sums_are_split_into_runs_and_parts)
{
    FOR_EACH_CASE (number, 1) {
        EXPECT_PRODUCT(DIMS(3, 1030), DIMS(1030, 9), {3});
        EXPECT_PRODUCT(DIMS(1, 1030), DIMS(1030, 19), {1, 1}, &es100);
        EXPECT_PRODUCT(DIMS(15, 2100), DIMS(2100, 270), {8, 1});
        EXPECT_PRODUCT(DIMS(15, 2100), DIMS(2100, 270), {8, 2}, &wide_device);
        EXPECT_PRODUCT(DIMS(2, 270001), DIMS(270001, 3), {2});
        EXPECT_PRODUCT(DIMS(41, 420), DIMS(420), {1}, &short_loops);
    }
}

/* Added one by one in float, these terms come to 2 parts in 10,000 too much. */
TEST(long_sums_keep_their_small_terms)
{
    Host *a = filled(DIMS(1, 30000), (double)0.1F), *b = filled(DIMS(30000, 2), 1);
    EXPECT_OP(.type = "MatMul", .inputs = {a, b}, .config = &es300, .outputs = {multiplied(a, b)},
              .relative = 4e-6);
}

/* The batch puts infinities right behind the end of the first matrix of B. */
TEST(infinities_stay_in_their_own_sums)
{
    FOR_EACH_CASE (number, 1) {
        Host *a = whole_numbers(DIMS(2, 15, 33)), *b = whole_numbers(DIMS(2, 33, 19));
        a->values[offset_at(a->dims, (int[]){1, 0, 32})] = NAN;
        for (int row = 0; row < 3; row++)
            b->values[offset_at(b->dims, (int[]){1, row, 5})] = INFINITY;
        b->values[b->count - 1] = -INFINITY;
        expect_product_of(a, b, (Product){.path = {8}});
        expect_product_of(a, b, (Product){.path = {8}, &es100});
        expect_product_of(a, b, (Product){.path = {8}, &halves_es100});
    }
}

/* The factors are views, and the blocks of other products. */
TEST(products_read_blocks)
{
    FOR_EACH_CASE (number, 2) {
        Trial trial = start_trial(number % 2 ? &es100 : &es300);
        Host *x = whole_numbers(DIMS(35, 22)), *w = whole_numbers(DIMS(22, 23));
        fk_value *input = put(trial.bench, x);
        fk_value *turned = add_op(&trial, (fk_op_desc){"Transpose", .inputs = FK_VALUES(input)});
        fk_value *gram = add_op(&trial, (fk_op_desc){"MatMul", .inputs = FK_VALUES(input, turned)});
        fk_value *mixed =
            add_op(&trial, (fk_op_desc){"MatMul", .inputs = FK_VALUES(input, put(trial.bench, w))});
        fk_value *y = add_op(&trial, (fk_op_desc){"MatMul", .inputs = FK_VALUES(gram, mixed)});
        finish_trial(&trial, y, multiplied(multiplied(x, transposed(x)), multiplied(x, w)),
                     (Path){.layers = 7});
    }
}

SUITE(cmocka_unit_test(products_have_blocks_of_every_height),
      cmocka_unit_test(products_of_odd_sizes_are_right_on_every_device),
      cmocka_unit_test(factors_may_be_transposed), cmocka_unit_test(batches_of_products_broadcast),
      cmocka_unit_test(short_matrices_that_share_a_factor_share_blocks),
      cmocka_unit_test(vectors_multiply_from_either_side_in_one_pass),
      cmocka_unit_test(small_products_take_one_plain_pass),
      cmocka_unit_test(long_sums_are_split_into_runs_and_parts),
      cmocka_unit_test(long_sums_keep_their_small_terms),
      cmocka_unit_test(infinities_stay_in_their_own_sums), cmocka_unit_test(products_read_blocks))
