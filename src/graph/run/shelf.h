/* Constants in textures, and a shelf through which several graphs share them.
 *
 * The shelf knows a constant by its contents, so it also serves those that operators make of a
 * model's weights. The GPU is entered for every call. */
#ifndef FK_GRAPH_RUN_SHELF_H
#define FK_GRAPH_RUN_SHELF_H

#include "graph/build/graph.h"
#include "runtime/device.h"

/* Of a constant that is on the host, and no view. */
bool fk_upload_constant(Gpu *gpu, const fk_value *constant, Texture *texture, const fk_spec *spec,
                        fk_error *error);

/* One constant, as it lies in one way. */
typedef struct Shelved {
    struct Shelf *shelf;
    struct Shelved *next;
    uint64_t digest;
    Dims dims;
    fk_spec spec;
    Texture texture;
    size_t borrowers;
    bool is_weight; /* It is kept while no graph needs it. */
} Shelved;

enum { SHELF_BUCKETS = 1024 };

/* Zeroed but for its device, it is empty. */
typedef struct Shelf {
    fk_device *device;
    Shelved *buckets[SHELF_BUCKETS];
} Shelf;

/* Uploads the constant only if the shelf lacks it; one that lies otherwise is copied. */
Shelved *fk_shelf_borrow(Shelf *shelf, const fk_value *constant, const fk_spec *spec,
                         fk_error *error);

/* Accepts NULL. */
void fk_shelf_return(Shelved *shelved);

/* Once all is returned. */
void fk_shelf_empty(Shelf *shelf);

#endif
