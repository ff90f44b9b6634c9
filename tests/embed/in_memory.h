/* Embeds a folder "d" that exists only in memory. */
#ifndef FK_TESTS_EMBED_IN_MEMORY_H
#define FK_TESTS_EMBED_IN_MEMORY_H

#include "support/support.h"

/* Names and contents, in turn. */
#define FILES(...) FK_NAMES(__VA_ARGS__)

typedef struct Embedded {
    fk_error error;
    const char *listing;    /* "NAME: TEXT\n" for each shader, with its white space as one blank */
    const char *first_text; /* exactly */
} Embedded;

/* The texts are in test_memory. */
Embedded embed_files(fk_names files, bool minify);

#endif
