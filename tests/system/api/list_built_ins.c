/* Prints each name that fragkit offers to a kernel with one input, A. */
#include <stdio.h>
#include <stdlib.h>

#include "codegen/provide.h"
#include "generate/generation.h"
#include "link/linker.h"

static void print(const char *name, void *user)
{
    (void)user;
    puts(name);
}

static void print_all(Module *module, void *user)
{
    Linker *linker = module->linker;
    fk_list_provided(linker, print, user);
    fk_list_supplied(linker, print, user);
    const Names *names = &linker->registry->names;
    for (uint32_t i = 0; i < names->slot_count; i++) {
        const Name *name = names->slots[i];
        if (name && !fk_is_hidden(name) && fk_map_get(&linker->registry->declarations, name))
            print(name->text, user);
    }
}

int main(void)
{
    fk_generate_desc desc = {.source.text = "float process() { return A(); }",
                             .inputs = &(fk_binding){.name = "A", .spec.shape = FK_SHAPE(4, 4)},
                             .input_count = 1};
    return fk_generation_inspect(&desc, (Purpose){0}, print_all, NULL, NULL) ? EXIT_SUCCESS
                                                                             : EXIT_FAILURE;
}
