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
                            fk_error *error)
{
    generator->generations++;
    return fk_generate_real(desc, restraints, error);
}

void fk_generator_free(Generator *generator)
{
    fk_registry_destroy(generator->built_ins);
}
