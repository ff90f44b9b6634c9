/* The code that depends on the layouts, as the generator sees it. */
#ifndef FK_CODEGEN_CODEGEN_H
#define FK_CODEGEN_CODEGEN_H

#include "link/linker.h"

/* The accessors, and the reference's routines, for the linker to call on. (supply.c) */
extern const Supplier fk_supplier;

/* Gives a module whose kernels are linked its `entry`, and a `main` around that. (main.c) */
void fk_make_main(Linker *linker);

#endif
