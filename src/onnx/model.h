/* A model, inside the library. */
#ifndef FK_ONNX_MODEL_H
#define FK_ONNX_MODEL_H

#include "onnx/run/session.h"

struct fk_model {
    OnnxFile file;
    OnnxSession session; /* It has no device if the model is only looked at. */
    Datum **results;     /* of the latest run, for each output */
    bool has_results;    /* Neither that run nor a read of it has failed. */
    Job plan;            /* holds the latest description of the passes */
};

/* Opens a public call that needs more than a look at the model. */
bool fk_model_check_runnable(const fk_model *model, fk_error *error);

/* That elements of this dtype and shape can be the input. */
bool fk_model_check_input(const fk_model_port *input, fk_type type, fk_shape shape,
                          fk_error *error);

/* Unsets every input and drops the outputs, so that no tensor of the caller's is referred to. */
void fk_model_forget_values(fk_model *model);

#endif
