/* A model's inputs and outputs in files: .pb, which holds a TensorProto, and those of files.h. */
#ifndef FK_CLI_MODEL_FILES_H
#define FK_CLI_MODEL_FILES_H

#include <fragkit/onnx.h>

#include "onnx/file/tensor.h"
#include "options/model_options.h"

/* A tensor, and the memory that it lies in. Zeroed, it is empty. */
typedef struct ProtoFile {
    Bytes bytes;
    Job job;
    fk_array array;
} ProtoFile;

/* Free the file on failure too. */
bool proto_file_load(ProtoFile *file, const char *path, fk_error *error);
void proto_file_free(ProtoFile *file);

/* The contents of a .pb file. */
bool proto_encode(Bytes *bytes, const fk_array *array, const char *name, fk_error *error);

/* Floats become float32, and the rest int32. */
bool host_tensor_of_array(HostTensor *tensor, const fk_array *array, fk_error *error);

/* From a literal or a file, which is loaded into `input`. With no name, it is the input at
 * `position` among those that have no default. */
bool set_model_input(fk_model *model, Input *input, size_t position, fk_error *error);

fk_model *load_model(fk_device *device, const char *path, const Options *options, fk_error *error);

/* Runs the model and prints its passes, if the options ask for that. */
bool print_model_plan(fk_model *model, const Options *options, fk_error *error);

#endif
