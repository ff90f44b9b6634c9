#include "link/registry.h"

#include "glsl/tree/words.h"
#include "link/embedded.h"

static void add_library(fk_registry *registry, const Source *source,
                        const fk_preprocess *preprocess, bool is_built_in)
{
    Job *job = &registry->job;
    Library *library = NEW(job, Library);
    library->number = registry->library_count;
    library->precedence = registry->library_count;
    library->is_built_in = is_built_in;
    library->tokens = fk_preprocess_source(job, &registry->names, source,
                                           &(PreprocessOptions){.user = preprocess});
    fk_index_library(job, library, &registry->declarations);
    registry->library_count++;
}

static void assign_roles(fk_registry *registry)
{
    static const struct {
        const char *name;
        Role role;
    } roles[] = {
        {"fk_lane", ROLE_LANE},
        {"fk_quotient", ROLE_QUOTIENT},
        {"fk_wrap", ROLE_WRAP},
        {"fk_expect_index", ROLE_EXPECTATION},
        {"fk_expect_int32", ROLE_EXPECTATION},
        {"fk_expect_float32", ROLE_EXPECTATION},
        {"fk_expect_divisor", ROLE_EXPECTATION},
        {"divVec", ROLE_DIVIDES},
    };
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        const Name *name = fk_name(&registry->names, roles[i].name);
        FOR_EACH (Declaration, overload, fk_map_get(&registry->declarations, name))
            overload->role = roles[i].role;
    }
}

static void load_built_ins(void *argument)
{
    fk_registry *registry = argument;
    registry->names = fk_names_make(&registry->job, NULL);
    fk_mark_words(&registry->names);
    for (const EmbeddedLibrary *file = fk_embedded_libraries; file->name; file++)
        add_library(registry, fk_source_adopt(&registry->job, file->name, file->text, file->size),
                    NULL, true);
    assign_roles(registry);
}

/* The caller's error is lent to the job for one piece of work only. */
static bool run(fk_registry *registry, void (*work)(void *), void *argument, fk_error *error)
{
    registry->job.error = error;
    bool done = fk_job_run(&registry->job, work, argument);
    registry->job.error = NULL;
    return done;
}

fk_registry *fk_registry_create(const fk_allocator *allocator, fk_error *error)
{
    if (fk_has_failed(error))
        return NULL;
    if (allocator && !allocator->allocate != !allocator->release) {
        fk_error_set(error, FK_ERROR_ARGUMENT, "an allocator needs both of its functions");
        return NULL;
    }
    fk_registry *registry = fk_allocate(allocator, sizeof *registry);
    if (!registry) {
        fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *registry = (fk_registry){0};
    if (allocator)
        registry->job.arena.allocator = *allocator;
    if (run(registry, load_built_ins, registry, error))
        return registry;
    fk_registry_destroy(registry);
    return NULL;
}

typedef struct Addition {
    fk_registry *registry;
    const fk_library_desc *desc;
} Addition;

static void add(void *argument)
{
    fk_registry *registry = ((Addition *)argument)->registry;
    const fk_library_desc *desc = ((Addition *)argument)->desc;
    Job *job = &registry->job;
    const char *name = desc->name ? desc->name : "library";
    if (desc->source) {
        size_t size = desc->source_size ? desc->source_size : strlen(desc->source);
        add_library(registry, fk_source_add(job, name, desc->source, size, NULL), &desc->preprocess,
                    false);
        return;
    }
    Provider provider = {fk_job_copy(job, name, strlen(name)), registry->library_count,
                         desc->provide, desc->user};
    PUSH(job, registry->providers, provider);
    registry->library_count++;
}

bool fk_check_preprocess(const fk_preprocess *preprocess, fk_error *error)
{
    return fk_check_names(preprocess->defines, "`defines`", error) &&
           fk_check_names(preprocess->include_paths, "`include_paths`", error);
}

bool fk_registry_add(fk_registry *registry, const fk_library_desc *desc, fk_error *error)
{
    if (fk_has_failed(error))
        return false;
    if (!registry || !desc)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "the registry or the desc is NULL");
    if (!desc->source == !desc->provide)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "a library needs either `source` or `provide`, and not both");
    if (desc->source_size && !fk_check_list(desc->source, desc->source_size, "`source`", error))
        return false;
    return fk_check_preprocess(&desc->preprocess, error) &&
           run(registry, add, &(Addition){registry, desc}, error);
}

void fk_registry_destroy(fk_registry *registry)
{
    if (!registry)
        return;
    fk_allocator allocator = registry->job.arena.allocator;
    fk_arena_free(&registry->job.arena);
    fk_release(&allocator, registry);
}
