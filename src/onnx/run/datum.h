/* What a symbol holds in a run: elements on the host, a tensor, or both once both have been needed.
 * It never changes, and is shared by counting its holders. */
#ifndef FK_ONNX_RUN_DATUM_H
#define FK_ONNX_RUN_DATUM_H

#include <fragkit/onnx.h>

#include "graph/build/types.h"
#include "layout/layout.h"

typedef struct Datum {
    fk_device *device;
    size_t holders;
    fk_type type;
    Dims dims;
    void *elements; /* as fk_array has them */
    fk_tensor *tensor;
    bool is_borrowed; /* The tensor is the caller's. */
    bool is_awaited;  /* A run has been postponed for its elements. */
} Datum;

/* Each has one holder. The first is for the caller to give a tensor, and the second elements. */
Datum *fk_datum_new(fk_device *device, fk_type type, Dims dims, fk_error *error);
Datum *fk_datum_blank(fk_device *device, fk_type type, Dims dims, fk_error *error);

/* With a copy of the array, converted to the type. */
Datum *fk_datum_copy(fk_device *device, fk_type type, const fk_array *array, fk_error *error);

/* Both accept NULL. */
Datum *fk_datum_hold(Datum *datum);
void fk_datum_release(Datum *datum);

static inline size_t fk_datum_size(const Datum *datum)
{
    return fk_dims_count(&datum->dims) * fk_type_size(datum->type);
}

/* Reads them back if it must. */
const void *fk_datum_elements(Datum *datum, fk_error *error);

/* For one that has no tensor: writes its elements to this, and keeps or destroys it. It may be
 * NULL, after a failure. */
bool fk_datum_upload(Datum *datum, fk_tensor *tensor, fk_error *error);

#endif
