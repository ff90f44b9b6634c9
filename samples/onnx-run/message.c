/* Reading a message. protobuf-c recurses as deeply as a file nests, so the depth is checked first.
 */
#include "message.h"

#include <stdlib.h>

#include "files.h"

enum { MAX_DEPTH = 100, MAX_BYTES = INT32_MAX }; /* those of Google's own readers */

typedef struct Span {
    const uint8_t *at, *end;
} Span;

static bool read_varint(Span *span, uint64_t *value)
{
    *value = 0;
    for (int shift = 0; shift < 64 && span->at < span->end; shift += 7) {
        *value |= (uint64_t)(*span->at & 0x7F) << shift;
        if (*span->at++ < 0x80)
            return true;
    }
    return false;
}

static bool read_field(Span *span, uint64_t *number, Span *contents)
{
    uint64_t key, size = 0, ignored;
    if (!read_varint(span, &key) || key > UINT32_MAX)
        return false;
    bool ok = true;
    switch (key & 7) {
    case PROTOBUF_C_WIRE_TYPE_VARINT: ok = read_varint(span, &ignored); break;
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED: ok = read_varint(span, &size); break;
    case PROTOBUF_C_WIRE_TYPE_32BIT: size = 4; break;
    case PROTOBUF_C_WIRE_TYPE_64BIT: size = 8; break;
    default: ok = false;
    }
    if (!ok || size > (size_t)(span->end - span->at))
        return false;
    *number = key >> 3;
    *contents = (Span){span->at, span->at + size};
    span->at = contents->end;
    return true;
}

static bool is_sound(const ProtobufCMessageDescriptor *type, Span span, int depth)
{
    uint64_t number;
    Span contents;
    while (span.at < span.end) {
        if (depth > MAX_DEPTH || !read_field(&span, &number, &contents))
            return false;
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field(type, (unsigned)number);
        if (field && field->type == PROTOBUF_C_TYPE_MESSAGE &&
            !is_sound(field->descriptor, contents, depth + 1))
            return false;
    }
    return true;
}

void *message_load(const ProtobufCMessageDescriptor *type, const char *kind, const char *path,
                   fk_error *error)
{
    Bytes file;
    if (!read_file(&file, path, MAX_BYTES, error))
        return NULL;
    const uint8_t *bytes = (const uint8_t *)file.data;
    void *message = NULL;
    if (file.size && is_sound(type, (Span){bytes, bytes + file.size}, 0))
        message = protobuf_c_message_unpack(type, NULL, file.size, bytes);
    if (!message)
        set_error(error, "%s is not %s, or is truncated or corrupt", path, kind);
    free(file.data);
    return message;
}

void message_free(void *message)
{
    protobuf_c_message_free_unpacked(message, NULL);
}
