#include "link/embedded.h"

#include <string.h>

/* The table has each name in angle brackets. */
fk_source fk_embedded_source(const EmbeddedLibrary *table, const char *name)
{
    size_t length = strlen(name);
    const EmbeddedLibrary *file = table;
    while (file->name &&
           (strlen(file->name) != length + 2 || memcmp(file->name + 1, name, length) != 0))
        file++;
    return (fk_source){.text = file->text,
                       .size = file->size,
                       .name = file->name,
                       .built_ins_only = true,
                       .unchecked = true};
}
