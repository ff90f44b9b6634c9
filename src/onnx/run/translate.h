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
    TABLE(fk_value *) values;
    Set imported;
    const OnnxNode *obstacle; /* the innermost node at which it has stopped */
} Translation;

/* From the node `first` on, and through each If whose condition is constant. Returns the place of
 * the first node that it cannot add. */
size_t fk_translate(Translation *translation, const OnnxBlock *block, size_t first);

/* One operator, of which all the inputs are needed. */
void fk_translate_on_host(Translation *translation, const OnnxNode *node);

fk_value *fk_translated(Translation *translation, const OnnxSymbol *symbol);

/* Another value with the same elements, to be a result apart from it. */
fk_value *fk_value_apart(Translation *translation, fk_value *value);

#endif
