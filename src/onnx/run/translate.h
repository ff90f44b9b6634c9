/* Adding a model's nodes to a graph, for as long as that takes nothing that only a run can tell.
 * It runs as a job. */
#ifndef FK_ONNX_RUN_TRANSLATE_H
#define FK_ONNX_RUN_TRANSLATE_H

#include "base/table.h"
#include "onnx/file/file.h"

/* The value of a symbol that no translated node computes; NULL for its weight. With `is_needed`, a
 * node has to know its elements. */
typedef fk_value *Importer(void *user, const OnnxSymbol *symbol, bool is_needed);

typedef struct Translation {
    Job *job;
    fk_graph *graph;
    Importer *import;
    void *user;
    bool fixes_all; /* The inputs of an operator on the host count as needed too. */
    TABLE(fk_value *) values;
    Set imported;
    TABLE(int) widths;        /* what fk_is_wide has found out */
    const OnnxNode *obstacle; /* the innermost node at which it has stopped */
} Translation;

/* The nodes from `first` to before `end`, and through each If whose condition is constant. Returns
 * the place of the first that it cannot add. */
size_t fk_translate(Translation *translation, const OnnxBlock *block, size_t first, size_t end);

fk_value *fk_translated(Translation *translation, const OnnxSymbol *symbol);

/* Whether one of these int64s is beyond 32 bits. They need not be aligned. */
bool fk_has_wide_number(const void *elements, size_t count);

/* Whether it is a constant that holds an integer beyond 32 bits, or a view of one. */
bool fk_is_wide(Translation *translation, const fk_value *value);

/* Of a caller's value. An int32 that is to be a bool needs it, as a mask may hold any number. */
fk_value *fk_graph_cast(fk_graph *graph, fk_value *value, fk_type type, const char *name,
                        fk_error *error);

/* Another value with the same elements, to be a result apart from it. */
fk_value *fk_value_apart(Translation *translation, fk_value *value);

#endif
