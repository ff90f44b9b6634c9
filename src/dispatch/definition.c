#include "dispatch/definition.h"

#include <string.h>

#include "base/error.h"
#include "link/registry.h"

/* Copies into an arena, and remembers whether any allocation failed. */
typedef struct DescCopier {
    Arena *arena;
    bool failed;
} DescCopier;

/* An empty list is NULL. */
static void *take(DescCopier *copier, size_t count, size_t size)
{
    if (count == 0)
        return NULL;
    void *memory = count <= SIZE_MAX / size ? fk_arena_take(copier->arena, count * size) : NULL;
    copier->failed |= !memory;
    return memory;
}

static const char *copy_text(DescCopier *copier, const char *text, size_t size)
{
    char *copy = take(copier, size + (size < SIZE_MAX), 1);
    if (copy) {
        memcpy(copy, text, size);
        copy[size] = '\0';
    }
    return copy;
}

static const char *copy_string(DescCopier *copier, const char *string)
{
    return string ? copy_text(copier, string, strlen(string)) : NULL;
}

static fk_names copy_names(DescCopier *copier, fk_names names)
{
    const char **items = take(copier, names.count, sizeof *items);
    for (size_t i = 0; items && i < names.count; i++)
        items[i] = copy_string(copier, names.items[i]);
    return (fk_names){items, names.count};
}

static fk_source copy_source(DescCopier *copier, const fk_kernel_desc *desc)
{
    fk_parameter *parameters = take(copier, desc->parameter_count, sizeof *parameters);
    for (size_t i = 0; parameters && i < desc->parameter_count; i++) {
        parameters[i] = desc->parameters[i];
        parameters[i].name = copy_string(copier, parameters[i].name);
    }
    size_t size = desc->source_size ? desc->source_size : strlen(desc->source);
    fk_source source = {.text = copy_text(copier, desc->source, size),
                        .size = size,
                        .name = copy_string(copier, desc->name),
                        .preprocess = desc->preprocess,
                        .parameters = parameters,
                        .parameter_count = desc->parameter_count};
    source.preprocess.defines = copy_names(copier, desc->preprocess.defines);
    source.preprocess.include_paths = copy_names(copier, desc->preprocess.include_paths);
    return source;
}

static bool check_desc(const fk_kernel_desc *desc, fk_error *error)
{
    return fk_check_handle(desc, "kernel's desc", error) &&
           fk_check_handle(desc->source, "kernel's source", error) &&
           fk_check_list(desc->parameters, desc->parameter_count, "`parameters`", error) &&
           fk_check_names(desc->inputs, "`inputs`", error) &&
           fk_check_preprocess(&desc->preprocess, error);
}

bool fk_kernel_define(KernelDefinition *kernel, Generator *generator, const fk_kernel_desc *desc,
                      fk_error *error)
{
    if (!check_desc(desc, error) || !(desc->registry || fk_generator_built_ins(generator, error)))
        return false;
    kernel->arena = (Arena){generator->allocator, .is_small = true};
    kernel->parameters.allocator = &generator->allocator;

    DescCopier copier = {.arena = &kernel->arena};
    kernel->desc = fk_generator_desc(generator);
    kernel->desc.source = copy_source(&copier, desc);
    kernel->desc.registry = desc->registry ? desc->registry : generator->built_ins;
    kernel->desc.passes = desc->passes;
    kernel->desc.safe = desc->safe;
    kernel->desc.check = desc->check;
    kernel->desc.unchecked = desc->unchecked;
    kernel->desc.max_operations = desc->max_operations;
    kernel->inputs = copy_names(&copier, desc->inputs);
    return !copier.failed || fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
}

void fk_definition_free(KernelDefinition *kernel)
{
    fk_parameters_free(&kernel->parameters);
    fk_arena_free(&kernel->arena);
}
