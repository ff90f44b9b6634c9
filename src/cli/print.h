/* Tensors as text. */
#ifndef FK_CLI_PRINT_H
#define FK_CLI_PRINT_H

#include "files.h"

/* To standard output: a line with the name, dtype and shape, then the elements, abridged. */
void print_tensor(const char *name, const HostTensor *tensor);

#endif
