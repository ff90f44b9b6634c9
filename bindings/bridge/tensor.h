/* Tensors, for the operations that take and give them. */
#ifndef FK_BRIDGE_TENSOR_H
#define FK_BRIDGE_TENSOR_H

#include "call.h"

/* Takes over the tensor, which may be NULL after a failure. `type` is what it is read as. */
fk_object *fk_tensor_object(fk_call *call, fk_object *device, fk_tensor *tensor, fk_type type);

/* A hold of the tensor that an argument is, or of a new one with its array. */
fk_object *fk_tensor_of_item(fk_call *call, fk_object *device, const Item *item);

/* The array's elements as those of a tensor, which last until the operation returns. */
const void *fk_tensor_elements(fk_call *call, const fk_array *array, const char *name);

/* Reads it in its own type. The elements last until the operation returns. */
fk_array fk_array_of_tensor(fk_call *call, fk_object *tensor);

#endif
