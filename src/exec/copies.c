#include "exec/copies.h"

#include "dispatch/copy.h"
#include "layout/layout.h"

enum { MAX_RECENT_COPIES = 64 };

static LayoutCopy *create(LayoutCopier *copier, const fk_spec *from, const fk_spec *to,
                          bool unchecked, Tenure tenure, fk_error *error)
{
    Generator *generator = copier->generator;
    LayoutCopy *copy = fk_allocate_zeroed(&generator->allocator, 1, sizeof *copy, error);
    if (!copy)
        return NULL;
    copy->copier = copier;
    if (fk_plan_copy(&copy->plan, generator, from, to, unchecked, error) &&
        fk_player_load(&copy->player, copier->executor, &copy->plan, tenure, error))
        return copy;
    fk_copy_destroy(copy);
    return NULL;
}

LayoutCopy *fk_copy_prepare(LayoutCopier *copier, const fk_spec *from, const fk_spec *to,
                            bool unchecked, fk_error *error)
{
    return create(copier, from, to, unchecked, TENURE_PREPARED, error);
}

void fk_copy_destroy(LayoutCopy *copy)
{
    if (!copy)
        return;
    fk_player_unload(&copy->player);
    fk_plan_free(&copy->plan);
    fk_release(&copy->copier->generator->allocator, copy);
}

bool fk_copy_is_between(const LayoutCopy *copy, const fk_spec *from, const fk_spec *to)
{
    return fk_spec_equal(&copy->plan.buffers.items[0]->spec, from) &&
           fk_spec_equal(&copy->plan.buffers.items[1]->spec, to);
}

bool fk_copy_run(LayoutCopy *copy, Texture *from, Texture *to, fk_error *error)
{
    copy->player.textures[0] = from;
    copy->player.textures[1] = to;
    return fk_player_run(&copy->player, false, error);
}

/* Takes it out of the list. If there is none, makes room for one. */
static LayoutCopy *take_recent(LayoutCopier *copier, const fk_spec *from, const fk_spec *to)
{
    int count = 0;
    for (LayoutCopy **link = &copier->recent, *copy; (copy = *link); link = &copy->next) {
        if (fk_copy_is_between(copy, from, to)) {
            *link = copy->next;
            return copy;
        }
        if (++count == MAX_RECENT_COPIES) {
            *link = NULL;
            fk_copy_destroy(copy);
            break;
        }
    }
    return NULL;
}

bool fk_copy_in_passing(LayoutCopier *copier, const fk_spec *from_spec, Texture *from,
                        const fk_spec *to_spec, Texture *to, fk_error *error)
{
    LayoutCopy *recent = take_recent(copier, from_spec, to_spec);
    LayoutCopy *copy =
        recent ? recent : create(copier, from_spec, to_spec, true, TENURE_PASSING, error);
    if (!copy)
        return false;
    copy->next = copier->recent;
    copier->recent = copy;
    return (!recent || fk_player_renew(&copy->player, TENURE_PASSING, error)) &&
           fk_copy_run(copy, from, to, error);
}

void fk_copier_free(LayoutCopier *copier)
{
    for (LayoutCopy *copy; (copy = copier->recent);) {
        copier->recent = copy->next;
        fk_copy_destroy(copy);
    }
}
