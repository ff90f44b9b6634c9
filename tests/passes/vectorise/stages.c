/* Lanes that run in step keep their own values through fused stages, views and several outputs. */
#include "support/bench.h"

static const char halvings[] = "int count = 1;\n"
                               "float process() {\n"
                               "  float x = A();\n"
                               "  for (int i = 0; i < 4; i++) if (x > 2.0) { x *= 0.5; count++; }\n"
                               "  return x + float(count);\n"
                               "}";

static const char row_scan[] = "float sum;\n"
                               "void process(int idx[2], out float total, out int above) {\n"
                               "  if (idx[1] == 1) return;\n"
                               "  for (int k = 0; k < dim_B(1); k++) {\n"
                               "    sum += A() * B_wrap(idx[0], idx[1] + k) * float(k);\n"
                               "    if (B(idx[0], k) > A()) above++;\n"
                               "  }\n"
                               "  total = sum;\n"
                               "}";

enum { ROWS = 3, COLUMNS = 7, COUNT = ROWS * COLUMNS };

static double halved(double x)
{
    int count = 1;
    for (; count <= 4 && x > 2; count++)
        x /= 2;
    return x + count;
}

/* A is the halved count, and B the count backwards. */
static void scan_rows(Host *total, Host *above)
{
    for (int i = 0; i < COUNT; i++) {
        int column = i % COLUMNS, first = COUNT - (i - column);
        for (int k = 0; k < COLUMNS && column != 1; k++) {
            total->values[i] += halved(i + 1) * (first - (column + k) % COLUMNS) * k;
            above->values[i] += first - k > halved(i + 1);
        }
    }
}

TEST(a_fused_kernel_of_two_outputs_scans_a_reversed_view)
{
    Dims dims = DIMS(ROWS, COLUMNS);
    Host *total = new_host(FK_TYPE_FLOAT32, dims), *above = new_host(FK_TYPE_INT32, dims);
    scan_rows(total, above);
    FOR_EACH_TARGET (target) {
        for (int packs = 0; packs < 2; packs++) {
            Bench *t = OPEN_BENCH(.target = target,
                                  .graph.layout = packs ? FK_LAYOUT_PACKED : FK_LAYOUT_AUTO);
            fk_value *x = put(t, counting(dims)), *outputs[2];
            fk_value *a = KERNEL(t, halvings, x);
            fk_value *b = view(t, x, dims, COUNT - 1, (int[]){-COLUMNS, -1});
            fk_kernel *scan = make_kernel(t, (fk_kernel_desc){.source = row_scan}, 2);
            fk_graph_kernel_many(t->graph, &(fk_node_desc){scan, .inputs = FK_VALUES(a, b)},
                                 outputs, 2, &t->error);
            result(t, outputs[0]);
            result(t, outputs[1]);
            size_t draws = run_bench(t);
            ASSERT_RESULT(t, outputs[0], total);
            ASSERT_RESULT(t, outputs[1], above);
            if (!packs && target != FK_TARGET_ES100)
                assert_int_equal(draws, 1);
            close_bench(t);
        }
    }
}

SUITE(cmocka_unit_test(a_fused_kernel_of_two_outputs_scans_a_reversed_view))
