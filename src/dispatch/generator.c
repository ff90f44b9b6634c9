#include "dispatch/generator.h"

#include "generate/checker.h"

const fk_registry *fk_generator_built_ins(Generator *generator, fk_error *error)
{
    if (!generator->built_ins)
        generator->built_ins = fk_registry_create(&generator->allocator, error);
    return generator->built_ins;
}

fk_generate_desc fk_generator_desc(const Generator *generator)
{
    return (fk_generate_desc){.registry = generator->built_ins,
                              .target = generator->profile->target,
                              .limits = generator->profile->limits};
}

fk_shader *fk_generator_run(Generator *generator, const fk_generate_desc *desc, unsigned restraints,
                            bool is_users, fk_error *error)
{
    generator->generations++;
    RecentKey key;
    if (is_users || !fk_recent_key(&key, desc, restraints))
        return fk_generate_real(desc, restraints, error);
    fk_shader *shader = fk_recent_find(&generator->recent, &key);
    if (shader)
        return shader;
    shader = fk_generate_real(desc, restraints, error);
    if (!shader || fk_recent_add(&generator->recent, &key, shader, &generator->allocator, error))
        return shader;
    fk_shader_destroy(shader);
    return NULL;
}

void fk_generator_free(Generator *generator)
{
    fk_recent_free(&generator->recent, &generator->allocator);
    fk_registry_destroy(generator->built_ins);
}
