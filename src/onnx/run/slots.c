/* What each symbol holds while a model runs. */
#include "onnx/run/session.h"

bool fk_slot_fill(OnnxSession *session, const OnnxSymbol *symbol, Datum *datum, bool is_known)
{
    OnnxSlot *slot = fk_slot(session, symbol);
    fk_datum_release(slot->datum);
    slot->datum = datum;
    slot->is_known = is_known;
    return datum != NULL;
}

Datum *fk_slot_datum(OnnxSession *session, const OnnxSymbol *symbol, fk_error *error)
{
    const OnnxTensor *weight = symbol->weight;
    const OnnxSlot *slot = fk_slot(session, symbol);
    if (!slot->datum && weight) {
        fk_array array = {weight->type, fk_dims_shape(&weight->dims), .data = weight->elements};
        fk_slot_fill(session, symbol,
                     fk_datum_copy(session->shelf.device, weight->type, &array, error), false);
    } else if (!slot->datum) {
        fk_error_set(error, FK_ERROR_ARGUMENT, "input '%.100s' is not given", symbol->name);
    }
    return slot->datum;
}

void fk_slots_clear(OnnxSession *session, const OnnxBlock *block)
{
    for (size_t i = 0; i < block->nodes.count; i++) {
        OnnxSymbols outputs = block->nodes.items[i]->outputs;
        for (size_t k = 0; k < outputs.count; k++)
            if (outputs.items[k] && fk_slot(session, outputs.items[k])->datum)
                fk_slot_fill(session, outputs.items[k], NULL, false);
    }
}
