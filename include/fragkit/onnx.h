/* ONNX models: loading them, running them, and adding them to graphs. Link fragkit::onnx.
 *
 * A model's file is not trusted: docs/models.md has the limits. Destroy a model before its device.
 */
#ifndef FRAGKIT_ONNX_H
#define FRAGKIT_ONNX_H

#include "graph.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fk_model fk_model;

/* Loading ------------------------------------------------------------------------------------ */

/* A file of external data, in memory. */
typedef struct fk_model_file {
    const char *name; /* As the model spells it. */
    const void *data;
    size_t size;
} fk_model_file;

typedef struct fk_model_desc {
    const char *path; /* Of an .onnx file; or else `data` and `size` are its contents. */
    const void *data;
    size_t size;
    /* External data is taken from `files`, or else read from inside `folder`. [that of `path`] */
    const fk_model_file *files;
    size_t file_count;
    const char *folder;
    fk_graph_desc graph;
    int plans;      /* For how many sets of input shapes a plan is kept. [8] */
    int loop_steps; /* The most iterations of all its Loop and Scan nodes in one run. [20,000] */
} fk_model_desc;

/* Fails with FK_ERROR_UNSUPPORTED, and lists all that is, if the model cannot be run. With no
 * device a model can only be looked at: that is then no error, and no external data is read. */
FK_API fk_model *fk_model_load(fk_device *device, const fk_model_desc *desc, fk_error *error);
FK_API void fk_model_destroy(fk_model *model);

/* An input or an output, as the model declares it. It lasts as long as the model. */
typedef struct fk_model_port {
    const char *name;
    const char *type_name; /* Also of a type that is not supported; NULL if none is declared. */
    fk_type type;
    fk_shape shape;                /* A size that is left open is -1. Zeroed if the rank is. */
    const char *const *size_names; /* For each axis: what an open size is called, or NULL. */
    bool has_default;              /* An input that need not be set. These are listed last. */
} fk_model_port;

/* In the model's order; NULL past the last. */
FK_API const fk_model_port *fk_model_input(const fk_model *model, size_t index);
FK_API const fk_model_port *fk_model_output(const fk_model *model, size_t index);

/* Such as "operator Unique". They last as long as the model. */
FK_API fk_names fk_model_unsupported(const fk_model *model);

/* Running ------------------------------------------------------------------------------------ */

/* Row-major elements on the host, as fk_value_desc has them. */
typedef struct fk_array {
    fk_type type;
    fk_shape shape;
    const void *data;
    size_t size; /* In bytes; must be exactly that of the shape. */
} fk_array;

/* An input holds for all later runs. `name` may be NULL if the model needs only one. The array is
 * copied, and needs no shape if the model leaves no size open. Any float type serves for another,
 * and any integers or bools for another type that can hold them. */
FK_API bool fk_model_set(fk_model *model, const char *name, const fk_array *array, fk_error *error);

/* Each run reads the tensor as it then is, so it must stay alive while it is set. One of this
 * model's own outputs is kept alive by the model: that is how a state is fed back. */
FK_API bool fk_model_set_tensor(fk_model *model, const char *name, fk_tensor *tensor,
                                fk_error *error);

/* Plans and compiles for shapes that are new, and otherwise only draws. It waits for the device
 * only where data decides a branch, a loop or a shape. A fault fails the next read or finish. */
FK_API bool fk_model_run(fk_model *model, fk_error *error);

/* An output of the latest run, in its own type or as a tensor. Either belongs to the model, and
 * lasts until the next run begins. `name` may be NULL if there is only one. */
FK_API bool fk_model_get(fk_model *model, const char *name, fk_array *array, fk_error *error);
FK_API fk_tensor *fk_model_get_tensor(fk_model *model, const char *name, fk_error *error);

/* Runs the model, and gives the passes as fk_graph_plan does. `desc` may be NULL. */
FK_API const char *fk_model_plan(fk_model *model, const fk_plan_desc *desc, fk_error *error);

/* In a graph --------------------------------------------------------------------------------- */

/* Adds the model's nodes, which fuse with those around them, and gives its first `count` outputs.
 * The inputs are in the order of fk_model_input. The model must outlive the graph. One that would
 * have to read back, for a loop, a branch or a shape, is refused. */
FK_API bool fk_graph_model(fk_graph *graph, const fk_model *model, fk_values inputs,
                           fk_value **outputs, size_t count, fk_error *error);

#ifdef __cplusplus
}
#endif

#endif
