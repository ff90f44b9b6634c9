/* Memory for the command's own small lists. */
#ifndef FK_CLI_ALLOCATE_H
#define FK_CLI_ALLOCATE_H

#include <stddef.h>

/* As calloc, but without memory it ends the process. */
void *allocate(size_t count, size_t size);

#endif
