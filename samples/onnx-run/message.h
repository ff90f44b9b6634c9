/* Files that hold one protocol buffer message. */
#ifndef ONNX_RUN_MESSAGE_H
#define ONNX_RUN_MESSAGE_H

#include <onnx.pb-c.h>

#include "common.h"

/* Returns the struct that `type` describes, or NULL. `kind` is for errors: "an ONNX model". */
void *message_load(const ProtobufCMessageDescriptor *type, const char *kind, const char *path,
                   fk_error *error);

/* Accepts NULL. */
void message_free(void *message);

#endif
