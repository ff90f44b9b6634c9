/* The routines that depend on the tensors. Each is made from its recipe when it is first called. */
#ifndef FK_CODEGEN_RECIPE_H
#define FK_CODEGEN_RECIPE_H

#include "codegen/texels.h"

/* A recipe's routine has a variant for each set of these. The lower bits are for the axes whose
 * coordinates are floats. */
enum { GIVES_VECTOR = 1 << FK_MAX_RANK, TAKES_VECTOR = GIVES_VECTOR << 1 };

/* What a routine is being made for. */
typedef struct RoutineOrder {
    Kernel *kernel;
    KernelInput *input; /* NULL for a routine of the output */
    fk_shape shape;     /* the input's; without its last axis, if that is read whole */
    const Call *call;
    int option; /* the recipe's */
    unsigned variant;
} RoutineOrder;

/* The arguments that pick between routines of one name. */
typedef enum CallForm { ANY_FORM, INDEX_ARRAY, NO_INDICES, COORDINATES } CallForm;

enum {
    CAPITALISES = 1 << 0, /* the input's first letter */
    TEXEL_LEVEL = 1 << 1,
    CAN_FAULT = 1 << 2, /* it reads at indices of the caller's choosing */
    READS_NOTHING = 1 << 3,
    REFERENCE = 1 << 4,     /* one of the reference's, as are all that are TEXEL_LEVEL */
    READS_VECTORS = 1 << 5, /* given an index too few */
    INTERPOLATES = 1 << 6
};

/* Of the recipes with one name, the first that fits the arguments is taken. */
typedef struct Recipe {
    const char *prefix, *suffix; /* around the input's name; the output's have no suffix */
    CallForm form;
    /* Adds the parameters and the body, or fails the job if these tensors have no such routine. */
    void (*write)(Code *code, const RoutineOrder *order);
    int option, flags;
    const char *label; /* follows the name in the shader, where that would be taken */
} Recipe;

/* `input` is NULL for a routine of the output, here and below. */
const char *fk_recipe_name(Job *job, const Recipe *recipe, const KernelInput *input);

/* `call` is for messages. */
Function *fk_routine_of(Kernel *kernel, const Recipe *recipe, KernelInput *input, const Call *call,
                        unsigned variant);

#endif
