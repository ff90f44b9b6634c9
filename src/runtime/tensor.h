/* A tensor, inside the runtime. */
#ifndef FK_RUNTIME_TENSOR_H
#define FK_RUNTIME_TENSOR_H

#include "runtime/device.h"

struct fk_tensor {
    fk_device *device;
    fk_spec spec; /* resolved */
    int dims[FK_MAX_RANK];
    Texture texture;
    bool flexible;   /* The caller left its layout to us. */
    bool is_settled; /* It stays as it lies: it has changed once, or the host knows its texture. */
    bool has_given_pixels;
    fk_tensor *spare; /* The same shape in the layout that a kernel last needed, or NULL. */
};

/* Whether a spec leaves the layout to us. */
bool fk_spec_is_flexible(const fk_spec *spec);

/* Checks that a tensor is not NULL and can be written and read; and that a buffer fits a shape. */
bool fk_check_movable(const fk_tensor *tensor, fk_error *error);
bool fk_check_element_buffer(fk_shape shape, const void *data, size_t size, fk_error *error);

/* These are called with the GPU entered. A new tensor's contents are undefined. */
fk_tensor *fk_tensor_allocate(fk_device *device, const fk_spec *resolved, fk_error *error);
void fk_tensor_free(fk_tensor *tensor);

/* Makes sure that the tensor has a spare of this spec. */
bool fk_tensor_provide_spare(fk_tensor *tensor, const fk_spec *resolved, fk_error *error);

/* Takes over the spare's layout and texture, and drops its own. */
void fk_tensor_become_spare(fk_tensor *tensor);

/* Between tensors of one shape and dtype, each as it lies. */
bool fk_tensor_copy(fk_tensor *from, fk_tensor *to, fk_error *error);

#endif
