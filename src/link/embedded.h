/* The files of glsl-lib/, which the build embeds. */
#ifndef FK_LINK_EMBEDDED_H
#define FK_LINK_EMBEDDED_H

#include <stddef.h>

typedef struct EmbeddedLibrary {
    const char *name;
    const char *text;
    size_t size;
} EmbeddedLibrary;

/* Ends with a row of zeros. */
extern const EmbeddedLibrary fk_embedded_libraries[];

#endif
