/* The files of glsl-lib/, which the build embeds. */
#ifndef FK_LINK_EMBEDDED_H
#define FK_LINK_EMBEDDED_H

#include <fragkit/generate.h>

typedef struct EmbeddedLibrary {
    const char *name;
    const char *text;
    size_t size;
} EmbeddedLibrary;

/* Ends with a row of zeros. */
extern const EmbeddedLibrary fk_embedded_libraries[];

/* A file of such a table, as a kernel of our own. Its text is NULL if there is none. */
fk_source fk_embedded_source(const EmbeddedLibrary *table, const char *name);

#endif
