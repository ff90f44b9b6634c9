/* A little of everything, for faults to strike in: a graph with a constant that is computed, fused
 * operators, a kernel with a parameter, and an input that is bound in another layout. */
#ifndef FK_TESTS_SUPPORT_SCENE_H
#define FK_TESTS_SUPPORT_SCENE_H

#include <fragkit/graph.h>

#include "support/host.h"

/* Zeroed but for its device, it is at its start. */
typedef struct Scene {
    fk_device *device;
    int calls_done;
    fk_kernel *kernel;
    fk_tensor *tensor;
    fk_graph *graph;
    fk_value *x, *weights, *negated, *product, *activated, *result;
} Scene;

/* Makes the scene's next call; after a failure, that is the same one again. The last call reads the
 * result, and fails the test if that is wrong. */
bool advance_scene(Scene *scene, fk_error *error);
bool is_over(const Scene *scene);

/* To the end, or to the first failure. */
bool play_scene(Scene *scene, fk_error *error);

/* Destroys all but the device. */
void clear_scene(Scene *scene);

/* A call has failed because the driver dropped a draw. */
void assert_dropped(bool succeeded, const fk_error *error);

#endif
