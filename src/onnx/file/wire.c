#include "onnx/file/wire.h"

enum { STEPS_A_BYTE = 32, SPARE_STEPS = 1 << 26 };

WireReader fk_wire_reader(Job *job, const char *kind, Wire file)
{
    return (WireReader){job, kind, (uint64_t)fk_wire_size(file) * STEPS_A_BYTE + SPARE_STEPS};
}

static _Noreturn void fail_damaged(const WireReader *reader)
{
    fk_fail(reader->job, FK_ERROR_FILE, NULL, "the file is not %s, or is truncated or corrupt",
            reader->kind);
}

static void charge(WireReader *reader, uint64_t steps)
{
    if (steps > reader->steps_left)
        fk_fail(reader->job, FK_ERROR_LIMIT, NULL,
                "the model's functions expand beyond the limit of %d times its size", STEPS_A_BYTE);
    reader->steps_left -= steps;
}

void fk_wire_charge(WireReader *reader, Wire bytes)
{
    charge(reader, fk_wire_size(bytes));
}

static Wire take_bytes(const WireReader *reader, Wire *wire, uint64_t size)
{
    if (size > fk_wire_size(*wire))
        fail_damaged(reader);
    wire->at += size;
    return (Wire){wire->at - size, wire->at};
}

static uint64_t take_number(WireReader *reader, Wire *wire, WireKind kind)
{
    charge(reader, 1);
    uint64_t value = 0;
    if (kind != WIRE_VARINT) {
        Wire bytes = take_bytes(reader, wire, kind == WIRE_FIXED64 ? 8 : 4);
        while (bytes.end > bytes.at)
            value = value << 8 | *--bytes.end;
        return value;
    }
    for (int shift = 0; shift < 64 && wire->at < wire->end; shift += 7) {
        value |= (uint64_t)(*wire->at & 0x7F) << shift;
        if (*wire->at++ < 0x80)
            return value;
    }
    fail_damaged(reader);
}

typedef struct WireField {
    WireKind kind;
    Wire bytes; /* of a number too */
} WireField;

static bool take_field(WireReader *reader, Wire *message, int number, WireField *field)
{
    while (fk_wire_size(*message)) {
        uint64_t key = take_number(reader, message, WIRE_VARINT);
        *field = (WireField){(WireKind)(key & 7), *message};
        switch (field->kind) {
        case WIRE_BYTES:
            field->bytes = take_bytes(reader, message, take_number(reader, message, WIRE_VARINT));
            break;
        case WIRE_VARINT:
        case WIRE_FIXED32:
        case WIRE_FIXED64:
            take_number(reader, message, field->kind);
            field->bytes.end = message->at;
            break;
        default: fail_damaged(reader);
        }
        if (key >> 3 == 0)
            fail_damaged(reader);
        if (key >> 3 == (uint64_t)number)
            return true;
    }
    return false;
}

bool fk_wire_next(WireReader *reader, Wire *message, int number, Wire *field)
{
    WireField found;
    if (!take_field(reader, message, number, &found))
        return false;
    if (found.kind != WIRE_BYTES)
        fail_damaged(reader);
    *field = found.bytes;
    return true;
}

bool fk_wire_has(WireReader *reader, Wire message, int number)
{
    return take_field(reader, &message, number, &(WireField){0});
}

Wire fk_wire_field(WireReader *reader, Wire message, int number)
{
    Wire last = {0};
    EACH_FIELD (reader, field, message, number)
        last = field;
    return last;
}

const char *fk_wire_text(WireReader *reader, Wire bytes)
{
    fk_wire_charge(reader, bytes);
    return bytes.at ? fk_job_copy(reader->job, (const char *)bytes.at, fk_wire_size(bytes)) : "";
}

const char *fk_wire_string(WireReader *reader, Wire message, int number)
{
    return fk_wire_text(reader, fk_wire_field(reader, message, number));
}

int64_t fk_wire_integer(WireReader *reader, Wire message, int number)
{
    uint64_t last = 0;
    for (WireField field; take_field(reader, &message, number, &field);) {
        if (field.kind != WIRE_VARINT)
            fail_damaged(reader);
        last = take_number(reader, &field.bytes, WIRE_VARINT);
    }
    return (int64_t)last;
}

static void store(void *item, size_t size, uint64_t value)
{
    switch (size) {
    case sizeof(uint8_t): memcpy(item, &(uint8_t){(uint8_t)value}, size); break;
    case sizeof(uint16_t): memcpy(item, &(uint16_t){(uint16_t)value}, size); break;
    case sizeof(uint32_t): memcpy(item, &(uint32_t){(uint32_t)value}, size); break;
    default: memcpy(item, &value, size);
    }
}

size_t fk_wire_numbers(WireReader *reader, Wire message, int number, WireKind kind, void *items,
                       size_t size)
{
    size_t count = 0;
    for (WireField field; take_field(reader, &message, number, &field);) {
        if (field.kind != kind && field.kind != WIRE_BYTES)
            fail_damaged(reader);
        for (; fk_wire_size(field.bytes); count++) {
            uint64_t value = take_number(reader, &field.bytes, kind);
            if (items)
                store((char *)items + count * size, size, value);
        }
    }
    return count;
}

Wire fk_wire_only_bytes(WireReader *reader, Wire message, int number)
{
    WireField field;
    bool is_packed = take_field(reader, &message, number, &field) && field.kind == WIRE_BYTES;
    return is_packed && !fk_wire_has(reader, message, number) ? field.bytes : (Wire){0};
}
