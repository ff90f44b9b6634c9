/* A model as a fragkit graph, built for the shapes of the inputs at hand. */
#ifndef ONNX_RUN_SESSION_H
#define ONNX_RUN_SESSION_H

#include "model.h"

typedef struct Binding {
    Tensor given;    /* of an input: empty until it is loaded */
    fk_value *value; /* NULL until it is in the graph */
} Binding;

typedef struct Session {
    const Model *model;
    Binding *bindings; /* one for each of the model's symbols */
    fk_graph *graph;
    Tensor *outputs; /* in the model's order, after a run */
} Session;

/* The model must outlive the session. */
Session session_create(const Model *model);
void session_destroy(Session *session);

/* Gives the input of that name, or else the one at that position among those with no default. */
bool session_load_input(Session *session, const char *name, size_t position, const char *path,
                        fk_error *error);

/* Once all the inputs are given. */
bool session_prepare(Session *session, fk_device *device, const fk_graph_desc *desc,
                     fk_error *error);

/* Uploads the inputs, draws, and reads the outputs. */
bool session_run(Session *session, fk_error *error);

#endif
