/* Prints each name that fragkit offers to a kernel with one input, A. */
#include <stdio.h>
#include <stdlib.h>

#include "codegen/codegen.h"
#include "generate/generation.h"

static void print(const char *name, void *user)
{
    (void)user;
    puts(name);
}

static void print_all(Module *module, void *user)
{
    Linker *linker = module->linker;
    fk_supplier.list(linker->last, print, user);
    fk_list_supplied(linker->last, print, user);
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
