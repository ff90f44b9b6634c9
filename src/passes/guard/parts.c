/* The calls and the sites that guards are made of. */
#include "passes/guard/parts.h"

#include "link/link.h"

enum { RECENT_SITES = 64 };

Expr *fk_guard_call(Guard *guard, const char *name, Location at, Expr *const *args, int count)
{
    guard->changed = true;
    return fk_link_call(guard->module, name, args, count, at);
}

int fk_guard_site(Guard *guard, FaultSite site)
{
    Module *module = guard->module;
    /* Unrolling and inlining make many of one. */
    size_t count = module->sites.count;
    for (size_t i = count; i > 0 && count - i < RECENT_SITES; i--) {
        const FaultSite *other = &module->sites.items[i - 1];
        if (other->at == site.at && other->kind == site.kind && other->input == site.input &&
            other->indexed == site.indexed && other->size == site.size && !other->is_some_loop)
            return (int)i;
    }
    PUSH(module->job, module->sites, site);
    return (int)module->sites.count;
}
