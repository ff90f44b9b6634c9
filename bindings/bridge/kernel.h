/* Kernels, for the operations that make and use them. */
#ifndef FK_BRIDGE_KERNEL_H
#define FK_BRIDGE_KERNEL_H

#include "call.h"

/* A kernel's options, in an arena. The desc has no inputs, and points to this. */
typedef struct KernelText {
    Arena arena;
    fk_kernel_desc desc;
    fk_names file_names, file_texts;
} KernelText;

/* `text` starts zeroed. Free its arena even if this fails. */
void fk_read_kernel_text(fk_call *call, KernelText *text);

/* A new kernel of the library's, whose inputs are the call's [values] that are no numbers. It must
 * not outlive the object. */
fk_kernel *fk_kernel_for_values(fk_call *call, const fk_object *kernel);

/* Gives the shader's reflection. It may be NULL after a failure. */
void fk_give_reflection(fk_call *call, const fk_shader *shader);

#endif
