/* Copying a texture into one where the same elements lie otherwise. The GPU is entered. */
#ifndef FK_EXEC_COPIES_H
#define FK_EXEC_COPIES_H

#include "exec/player.h"

/* Between two particular specs. */
typedef struct LayoutCopy {
    struct LayoutCopier *copier;
    struct LayoutCopy *next;
    Plan plan;
    Player player;
} LayoutCopy;

/* A device's. */
typedef struct LayoutCopier {
    Executor *executor;
    Generator *generator;
    LayoutCopy *recent; /* those of fk_copy_in_passing, the latest first */
} LayoutCopier;

/* As fk_plan_copy. No run of it compiles. */
LayoutCopy *fk_copy_prepare(LayoutCopier *copier, const fk_spec *from, const fk_spec *to,
                            bool unchecked, fk_error *error);

/* Accepts NULL. */
void fk_copy_destroy(LayoutCopy *copy);

bool fk_copy_is_between(const LayoutCopy *copy, const fk_spec *from, const fk_spec *to);
bool fk_copy_run(LayoutCopy *copy, Texture *from, Texture *to, fk_error *error);

/* Makes one copy, within a storage. It keeps the latest plans, so a repeat allocates nothing. */
bool fk_copy_in_passing(LayoutCopier *copier, const fk_spec *from_spec, Texture *from,
                        const fk_spec *to_spec, Texture *to, fk_error *error);

void fk_copier_free(LayoutCopier *copier);

#endif
