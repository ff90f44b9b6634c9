/* Reading the wire format of protocol buffers, in place.
 *
 * No protobuf library for C can be had as a package for Emscripten or MinGW, and ONNX needs little
 * of one. A message is only a range of bytes, searched for one field at a time, so nothing is
 * copied and nothing recurses. All of it runs as a job: damage does not return. */
#ifndef FK_ONNX_FILE_WIRE_H
#define FK_ONNX_FILE_WIRE_H

#include "base/job.h"

/* A message, or the bytes of a string. Zeroed, it is one that is left out. */
typedef struct Wire {
    const uint8_t *at, *end;
} Wire;

static inline size_t fk_wire_size(Wire wire)
{
    return wire.at ? (size_t)(wire.end - wire.at) : 0;
}

typedef struct WireReader {
    Job *job;
    const char *kind; /* of the file, such as "an ONNX model" */
    /* A function is read again for each call, so a small file could otherwise take years. */
    uint64_t steps_left;
} WireReader;

WireReader fk_wire_reader(Job *job, const char *kind, Wire file);

/* Takes the next field of this number, which must be a message or a string, off the front. */
bool fk_wire_next(WireReader *reader, Wire *message, int number, Wire *field);

#define EACH_FIELD(reader, field, message, number) \
    for (Wire field, field##_rest = (message); fk_wire_next(reader, &field##_rest, number, &field);)

bool fk_wire_has(WireReader *reader, Wire message, int number);

/* Of a field that is not repeated, the last one counts. A string that is left out is "". */
Wire fk_wire_field(WireReader *reader, Wire message, int number);
const char *fk_wire_string(WireReader *reader, Wire message, int number);
int64_t fk_wire_integer(WireReader *reader, Wire message, int number);

/* Counts the bytes as steps, for a caller that is about to go through them. */
void fk_wire_charge(WireReader *reader, Wire bytes);

/* A copy with a NUL after it. */
const char *fk_wire_text(WireReader *reader, Wire bytes);

typedef enum WireKind { WIRE_VARINT, WIRE_FIXED64, WIRE_BYTES, WIRE_FIXED32 = 5 } WireKind;

/* Counts the numbers of a repeated field, packed or not. Unless `items` is NULL, it gets the low
 * `size` bytes of each, as an integer of that size. */
size_t fk_wire_numbers(WireReader *reader, Wire message, int number, WireKind kind, void *items,
                       size_t size);

/* The bytes of a repeated field, if it is packed in one piece. */
Wire fk_wire_only_bytes(WireReader *reader, Wire message, int number);

#endif
