#include "allocate.h"

#include <stdio.h>
#include <stdlib.h>

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fputs("fragkit: error: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}
