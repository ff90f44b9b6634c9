/* Shaders that the build has expanded, minified and compiled in. It links no library.
 * Without an argument it lists them; given a name, it prints that shader. */
#include <stdio.h>
#include <string.h>

#include "shaders.h"

static void list_shaders(void)
{
    for (size_t i = 0; i < shaders_entry_count; i++)
        printf("%-16s %4zu bytes\n", shaders_entries[i].name, shaders_entries[i].size);

    /* Each shader is a constant too, so a misspelled name fails at compile time. */
    printf("The vertex shader starts with %.*s\n", (int)strcspn(shaders_quad_vert, "\n"),
           shaders_quad_vert);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        list_shaders();
        return 0;
    }
    const struct shaders_entry *shader = shaders_find_entry(argv[1]);
    if (!shader) {
        fprintf(stderr, "no shader is named %s\n", argv[1]);
        return 1;
    }
    fputs(shader->source, stdout);
    return 0;
}
