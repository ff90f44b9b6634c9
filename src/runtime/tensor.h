/* A tensor, inside the runtime. */
#ifndef FK_RUNTIME_TENSOR_H
#define FK_RUNTIME_TENSOR_H

#include "base/error.h"
#include "gl/objects/texture.h"

struct fk_tensor {
    fk_device *device;
    fk_spec spec; /* resolved */
    int dims[FK_MAX_RANK];
    Texture texture;
    bool flexible;   /* The caller left its layout to us. */
    bool is_settled; /* It stays as it lies: it has changed once, or the host knows its texture. */
    fk_tensor *twin; /* The same shape in the layout that a kernel last needed, or NULL. */
};

/* Whether a spec leaves the layout to us. */
bool fk_spec_is_flexible(const fk_spec *spec);

/* Field by field; neither need be resolved. */
bool fk_spec_equal(const fk_spec *a, const fk_spec *b);

/* If memory has run out, adds to the error which tensor it was for, and its shape and bytes. The
 * format names it, as in "input %s". Returns false, for the caller to pass on. */
bool fk_blame_tensor(fk_error *error, const fk_spec *resolved, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* These are called with the device entered. A new tensor's contents are undefined. */
fk_tensor *fk_tensor_allocate(fk_device *device, const fk_spec *resolved, fk_error *error);
void fk_tensor_free(fk_tensor *tensor);

/* Makes sure that the tensor has a twin of this spec. */
bool fk_tensor_provide_twin(fk_tensor *tensor, const fk_spec *resolved, fk_error *error);

/* Takes over the twin's layout and texture, and drops its own. */
void fk_tensor_become_twin(fk_tensor *tensor);

/* Between tensors of one shape and dtype, each as it lies. (run.c) */
bool fk_tensor_copy(fk_tensor *from, fk_tensor *to, fk_error *error);

#endif
