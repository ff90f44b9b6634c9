/* Random graphs of kernels and views, fused and unfused, against the same work on the CPU. */
#include "support/bench.h"

enum { MAX_ITEMS = 40, MAX_ELEMENTS = 400 };

typedef struct Item {
    fk_value *value;
    Host *host;
} Item;

typedef struct Maker {
    Bench *bench;
    Item items[MAX_ITEMS];
    int count;
} Maker;

/* Mostly a late one, so that there are chains. */
static Item pick(const Maker *maker)
{
    int first = one_in(3) || maker->count < 2 ? 0 : maker->count - 2;
    return maker->items[random_int(first, maker->count - 1)];
}

static Item leaf(Maker *maker, Dims dims)
{
    Host *host = random_host(FK_TYPE_FLOAT32, dims, -2, 2);
    host->constant = maker->count > 0 && one_in(2);
    return (Item){put(maker->bench, host), host};
}

static bool broadcasts_to(Dims small, Dims large)
{
    for (int back = 1; back <= small.rank && small.rank <= large.rank; back++) {
        int size = small.sizes[small.rank - back];
        if (size != 1 && size != large.sizes[large.rank - back])
            return false;
    }
    return small.rank <= large.rank;
}

/* Something that broadcasts to the shape. */
static Item partner(Maker *maker, Dims dims)
{
    for (int tries = 0; tries < 4; tries++) {
        Item item = pick(maker);
        if (broadcasts_to(item.host->dims, dims))
            return item;
    }
    int dropped = random_int(0, dims.rank);
    Dims small = {.rank = dims.rank - dropped};
    for (int axis = 0; axis < small.rank; axis++)
        small.sizes[axis] = one_in(3) ? 1 : dims.sizes[axis + dropped];
    return leaf(maker, small);
}

static Item scale(Maker *maker, Item a)
{
    Bench *bench = maker->bench;
    float k = (float)random_real(-1, 1);
    fk_kernel *kernel = make_kernel(
        bench, (fk_kernel_desc){.source = "uniform float k; float process() { return k * A(); }"},
        1);
    fk_kernel_set_float(kernel, "k", k, &bench->error);
    Host *host = new_host(FK_TYPE_FLOAT32, a.host->dims);
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = k * a.host->values[i];
    return (Item){apply(bench, kernel, FK_VALUES(a.value)), host};
}

static Item mix(Maker *maker, Item a)
{
    Item b = partner(maker, a.host->dims);
    Host *host = new_host(FK_TYPE_FLOAT32, a.host->dims);
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = 0.75 * broadcast_at(b.host, host->dims, i) - 0.5 * a.host->values[i];
    return (Item){KERNEL(maker->bench, "float process() { return 0.75 * A() - 0.5 * B(); }",
                         b.value, a.value),
                  host};
}

/* It takes no indices, and yet depends on its shape. */
static Item add_rank(Maker *maker, Item a)
{
    Host *host = new_host(FK_TYPE_FLOAT32, a.host->dims);
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = a.host->values[i] + 0.25 * host->dims.rank;
    return (Item){
        KERNEL(maker->bench, "float process() { return A() + 0.25 * float(RANK_A); }", a.value),
        host};
}

/* It takes indices, but reads A(). */
static Item add_position(Maker *maker, Item a)
{
    Host *host = new_host(FK_TYPE_FLOAT32, a.host->dims);
    for (size_t i = 0; i < host->count; i++) {
        int index[FK_MAX_RANK] = {0};
        index_at(host->dims, i, index);
        host->values[i] = a.host->values[i] + 0.125 * index[0];
    }
    return (Item){KERNEL(maker->bench,
                         "float process(int idx[RANK]) { return A() + 0.125 * float(idx[0]); }",
                         a.value),
                  host};
}

static Item halve_by_texels(Maker *maker, Item a)
{
    Host *host = new_host(FK_TYPE_FLOAT32, a.host->dims);
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = 0.5 * a.host->values[i];
    return (Item){
        KERNEL(maker->bench, "void main() { setOutput(0.5 * getAAtOutCoords()); }", a.value), host};
}

/* One of its two outputs is dead. */
static Item split_signs(Maker *maker, Item a)
{
    Bench *bench = maker->bench;
    fk_kernel_desc desc = {.source = "void process(out float low, out float high) {"
                                     "  low = min(A(), 0.0); high = max(A(), 0.0); }"};
    fk_value *outputs[2] = {0};
    fk_graph_kernel_many(bench->graph,
                         &(fk_node_desc){make_kernel(bench, desc, 1), .inputs = FK_VALUES(a.value)},
                         outputs, 2, &bench->error);
    int high = random_int(0, 1);
    Host *host = new_host(FK_TYPE_FLOAT32, a.host->dims);
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = (high ? fmax : fmin)(a.host->values[i], 0);
    return (Item){outputs[high], host};
}

static Item average_last_axis(Maker *maker, Item a)
{
    Dims dims = a.host->dims;
    if (dims.rank == 0)
        return scale(maker, a);
    int size = dims.sizes[dims.rank - 1];
    dims.sizes[dims.rank - 1] = 1;
    Host *host = new_host(FK_TYPE_FLOAT32, dims);
    for (size_t i = 0; i < a.host->count; i++)
        host->values[i / (size_t)size] += a.host->values[i] / size;

    Bench *bench = maker->bench;
    fk_kernel *kernel =
        make_kernel(bench,
                    (fk_kernel_desc){.source = "float process(int idx[RANK]) {"
                                               "  float sum = 0.0;"
                                               "  for (int k = 0; k < dim_A(-1); k++) {"
                                               "    idx[RANK - 1] = k;"
                                               "    sum += A(idx);"
                                               "  }"
                                               "  return sum / float(dim_A(-1));"
                                               "}"},
                    1);
    fk_node_desc desc = {kernel, FK_VALUES(a.value), fk_dims_shape(&dims)};
    return (Item){fk_graph_kernel(bench->graph, &desc, &bench->error), host};
}

/* By an operator, which takes a block kernel where it can. */
static Item average_an_axis(Maker *maker, Item a)
{
    Dims dims = a.host->dims;
    if (dims.rank == 0)
        return scale(maker, a);
    int axis = random_int(0, dims.rank - 1), size = dims.sizes[axis];
    dims.sizes[axis] = 1;
    Host *host = new_host(FK_TYPE_FLOAT32, dims);
    for (size_t i = 0; i < a.host->count; i++) {
        int index[FK_MAX_RANK];
        index_at(a.host->dims, i, index);
        index[axis] = 0;
        host->values[offset_at(dims, index)] += a.host->values[i] / size;
    }
    fk_attribute axes = ints_attribute("axes", &axis, 1);
    fk_op_desc desc = {"ReduceMean", .inputs = FK_VALUES(a.value), .attributes = &axes,
                       .attribute_count = 1};
    return (Item){fk_graph_op(maker->bench->graph, &desc, &maker->bench->error), host};
}

/* Pads one axis with zeros, and so lets the quads lie along another. */
static Item pad_an_axis(Maker *maker, Item a)
{
    Dims dims = a.host->dims;
    if (dims.rank == 0 || a.host->count > MAX_ELEMENTS)
        return scale(maker, a);
    int axis = random_int(0, dims.rank - 1), pads[2 * FK_MAX_RANK] = {0};
    dims.sizes[axis] += pads[axis] = random_int(1, 4);
    Host *host = new_host(FK_TYPE_FLOAT32, dims);
    for (size_t i = 0; i < a.host->count; i++) {
        int index[FK_MAX_RANK];
        index_at(a.host->dims, i, index);
        index[axis] += pads[axis];
        host->values[offset_at(dims, index)] = a.host->values[i];
    }
    fk_value *amounts = put(maker->bench, as_constant(host_of_ints(pads, 2 * dims.rank)));
    return (Item){OP(maker->bench, "Pad", a.value, amounts), host};
}

static Item look(Maker *maker, Item a, Dims dims, int offset, const int *strides)
{
    Host *host = new_host(FK_TYPE_FLOAT32, dims);
    for (size_t i = 0; i < host->count; i++) {
        int index[FK_MAX_RANK], at = strides ? offset : (int)i;
        index_at(dims, i, index);
        for (int axis = 0; strides && axis < dims.rank; axis++)
            at += index[axis] * strides[axis];
        assert_true(at >= 0 && (size_t)at < a.host->count);
        host->values[i] = a.host->values[at];
    }
    return (Item){view(maker->bench, a.value, dims, offset, strides), host};
}

static Item reshape_at_random(Maker *maker, Item a)
{
    Dims dims = {.rank = random_int(1, 4), .sizes = {1, 1, 1, 1}};
    for (int rest = (int)a.host->count, factor = 2; rest > 1; factor++)
        for (; rest % factor == 0; rest /= factor)
            dims.sizes[random_int(0, dims.rank - 1)] *= factor;
    return look(maker, a, dims, 0, NULL);
}

/* Each axis may be cut, reversed or repeated, and two are exchanged. */
static Item stride_at_random(Maker *maker, Item a)
{
    Dims dims = a.host->dims;
    int strides[FK_MAX_RANK] = {0}, offset = 0;
    for (int axis = dims.rank - 1, dense = 1; axis >= 0; dense *= a.host->dims.sizes[axis--]) {
        int *size = &dims.sizes[axis], step = one_in(4) ? 2 : 1;
        int first = one_in(4) ? random_int(0, *size - 1) : 0;
        *size = (*size - first + step - 1) / step;
        offset += first * dense;
        strides[axis] = step * dense;
        if (one_in(4)) {
            offset += (*size - 1) * strides[axis];
            strides[axis] = -strides[axis];
        }
        if (*size == 1 && one_in(2) && dims_count(dims) * 3 < MAX_ELEMENTS) {
            *size = 3;
            strides[axis] = 0;
        }
    }
    if (dims.rank > 1) {
        int i = random_int(0, dims.rank - 1), k = random_int(0, dims.rank - 1);
        int size = dims.sizes[i], stride = strides[i];
        dims.sizes[i] = dims.sizes[k];
        strides[i] = strides[k];
        dims.sizes[k] = size;
        strides[k] = stride;
    }
    return look(maker, a, dims, offset, strides);
}

typedef Item Move(Maker *maker, Item a);

/* Returns the draws of a run. */
static size_t try_graph(Config config, Move *const *moves, size_t move_count, int length)
{
    Maker maker = {.bench = open_bench(config)};
    maker.items[0] = leaf(&maker, config.eager ? random_dims(2, 4, 8) : random_dims(0, 4, 4));
    for (maker.count = 1; maker.count <= length; maker.count++)
        maker.items[maker.count] = moves[random_int(0, (int)move_count - 1)](&maker, pick(&maker));
    Item results[] = {maker.items[length], pick(&maker), pick(&maker)};
    int count = one_in(2) ? 1 : (int)COUNT_OF(results);
    for (int i = 0; i < count; i++)
        result(maker.bench, results[i].value);

    size_t draws = run_bench(maker.bench);
    assert_int_equal(run_bench(maker.bench), draws);
    for (int i = 0; i < count; i++)
        ASSERT_RESULT(maker.bench, results[i].value, results[i].host);
    close_bench(maker.bench);
    return draws;
}

TEST(random_graphs_agree_with_the_cpu_fused_and_unfused)
{
    static Move *const moves[] = {
        scale,
        mix,
        mix,
        mix,
        mix,
        add_rank,
        add_position,
        average_last_axis,
        halve_by_texels,
        split_signs,
        reshape_at_random,
        reshape_at_random,
        stride_at_random,
    };
    size_t draws[2] = {0};
    FOR_EACH_CASE (number, 16) {
        Config config = next_config();
        config.limits.inputs = number % 4 == 3 ? 3 : 0;
        if (!takes_case())
            continue;
        for (int fused = 0; fused < 2; fused++) {
            start_case(__func__, number + 1, 0);
            config.graph.no_fusion = !fused;
            draws[fused] += try_graph(config, moves, COUNT_OF(moves), 12);
        }
    }
    assert_true(draws[1] < draws[0]);
}

TEST(random_graphs_agree_with_the_cpu_in_any_quads)
{
    static Move *const moves[] = {mix,
                                  mix,
                                  mix,
                                  add_position,
                                  average_an_axis,
                                  pad_an_axis,
                                  pad_an_axis,
                                  halve_by_texels,
                                  split_signs,
                                  reshape_at_random,
                                  stride_at_random};
    FOR_EACH_CASE (number, 12)
        if (takes_case())
            try_graph(*next_eager_config(), moves, COUNT_OF(moves), 10);
}

TEST(random_chains_of_views_agree_with_the_cpu)
{
    static Move *const moves[] = {reshape_at_random, stride_at_random};
    FOR_EACH_CASE (number, 20)
        if (takes_case())
            try_graph(next_config(), moves, COUNT_OF(moves), 5);
}

SUITE(cmocka_unit_test(random_graphs_agree_with_the_cpu_in_any_quads),
      cmocka_unit_test(random_graphs_agree_with_the_cpu_fused_and_unfused),
      cmocka_unit_test(random_chains_of_views_agree_with_the_cpu))
