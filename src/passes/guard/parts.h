/* What the files of the guard pass share. */
#ifndef FK_PASSES_GUARD_PARTS_H
#define FK_PASSES_GUARD_PARTS_H

#include "passes/tools/walk.h"

typedef struct Guard {
    Module *module;
    Function *function;
    bool changed;
} Guard;

/* A call of a routine of glsl-lib/safe.glsl or glsl-lib/check.glsl. */
Expr *fk_guard_call(Guard *guard, const char *name, Location at, Expr *const *args, int count);

#define GUARD_CALL(guard, name, at, ...) \
    fk_guard_call(guard, name, at, (Expr *[]){__VA_ARGS__}, (int)FK_COUNT(Expr *, __VA_ARGS__))

/* Records a place where a fault can be found, and returns its number. */
int fk_guard_site(Guard *guard, FaultSite site);

static inline bool fk_reports(const Module *module, FaultKind kind)
{
    return module->reports & FAULT_BIT(kind);
}

#endif
