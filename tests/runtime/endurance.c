/* A hundred thousand runs leave memory and the count of GL objects as they were. */
#include <malloc.h>

#include "support/ledger.h"
#include "support/scene.h"

enum { RUNS = 100000, WARMING_RUNS = 2000, RUNS_PER_READ = 1000 };

/* The driver's own use of the heap varies a little with timing. A leak of one smallest block in
 * each run would be twice this. */
enum { HEAP_SLACK = RUNS * 16 };

typedef struct Usage {
    size_t bytes, heap_bytes, texture_bytes;
    long objects;
} Usage;

static Usage measure(fk_device *device, const Ledger *ledger)
{
    assert_true(fk_device_finish(device, NULL));
    fk_device_stats stats = fk_device_get_stats(device);
    struct mallinfo2 heap = mallinfo2();
    return (Usage){ledger->live_bytes, heap.uordblks + heap.hblkhd,
                   stats.texture_bytes + stats.pooled_bytes, mock.live_objects};
}

/* Half the runs are of a kernel into a new tensor, and half of a graph. */
static void run(Scene *scene, int count)
{
    fk_error error = {0};
    for (int i = 2; i <= count; i += 2) {
        fk_kernel_set_float(scene->kernel, "k", (float)i, &error);
        fk_tensor *y = fk_kernel_run(scene->kernel,
                                     &(fk_run_desc){.inputs = FK_TENSORS(scene->tensor)}, &error);
        fk_graph_run(scene->graph, &error);
        ASSERT_OK(&error);
        if (i % RUNS_PER_READ == 0) {
            ASSERT_HOLDS(y, 1.0f * i, 2.0f * i, 3.0f * i);
            ASSERT_HOLDS(fk_graph_tensor(scene->graph, scene->result, NULL), 4.0f * i, 10.0f * i,
                         18.0f * i);
        }
        fk_tensor_destroy(y);
    }
}

TEST(memory_and_objects_stay_flat)
{
    Host host = open_host(HOST_ES);
    Ledger ledger = {0};
    fk_allocator allocator = allocator_of(&ledger);
    Scene scene = {.device = open_device(&host, (fk_device_desc){.allocator = &allocator})};
    assert_true(play_scene(&scene, &(fk_error){0}));
    run(&scene, WARMING_RUNS);
    Usage before = measure(scene.device, &ledger);
    size_t creations = mock.creations;
    run(&scene, RUNS);
    Usage after = measure(scene.device, &ledger);

    print_message("the heap went from %zu to %zu bytes\n", before.heap_bytes, after.heap_bytes);
    assert_int_equal(after.bytes, before.bytes);
    assert_int_equal(after.texture_bytes, before.texture_bytes);
    assert_int_equal(after.objects, before.objects);
    assert_int_equal(mock.creations, creations);
    assert_true(after.heap_bytes <= before.heap_bytes + HEAP_SLACK);
    clear_scene(&scene);
    close_host(&host);
}

SUITE(cmocka_unit_test(memory_and_objects_stay_flat))
