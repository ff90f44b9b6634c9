/* NumPy's .npy format: a signature, a version, a Python dictionary as text, then the elements. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/half.h"
#include "formats.h"

static const char SIGNATURE[] = "\x93NUMPY";

enum {
    VERSION_AT = sizeof SIGNATURE - 1,
    LENGTH_AT = VERSION_AT + 2,
    DATA_ALIGNMENT = 64,
    LONGEST_WORD = 31,
};

typedef struct Header {
    char kind; /* f, i, u or b, as in NumPy */
    int item_size;
    bool big_endian, fortran_order;
    int rank;
    int dims[FK_MAX_RANK];
} Header;

typedef struct Reader {
    const char *at, *end; /* what is left of the dictionary */
    const char *path;
    fk_error *error;
} Reader;

bool is_npy(const Bytes *file)
{
    size_t size = file->size < VERSION_AT ? file->size : VERSION_AT;
    return size && memcmp(file->data, SIGNATURE, size) == 0;
}

static void store_little_endian(char *bytes, int size, uint32_t bits)
{
    for (int i = 0; i < size; i++)
        bytes[i] = (char)(bits >> 8 * i);
}

/* The header ---------------------------------------------------------------------------------- */

static bool malformed(const Reader *reader, const char *expected)
{
    return fk_error_set(reader->error, FK_ERROR_FILE, "%s has a malformed header: expected %s",
                        reader->path, expected);
}

static bool accept(Reader *reader, const char *text)
{
    while (reader->at < reader->end && isspace((unsigned char)*reader->at))
        reader->at++;
    size_t size = strlen(text);
    if ((size_t)(reader->end - reader->at) < size || memcmp(reader->at, text, size) != 0)
        return false;
    reader->at += size;
    return true;
}

static bool read_string(Reader *reader, char word[LONGEST_WORD + 1])
{
    if (!accept(reader, "'") && !accept(reader, "\""))
        return false;
    char quote = reader->at[-1];
    for (int size = 0; size <= LONGEST_WORD && reader->at < reader->end; size++) {
        char character = *reader->at++;
        word[size] = character;
        if (character == quote) {
            word[size] = '\0';
            return true;
        }
        if (!isprint((unsigned char)character))
            break;
    }
    return false;
}

static const char *describe_other_kind(char kind)
{
    switch (kind) {
    case 'c': return "complex numbers";
    case 'f': return "long doubles";
    case 'O': return "Python objects";
    case 'S':
    case 'U': return "text";
    case 'M':
    case 'm': return "dates or durations";
    default: return "an unsupported type";
    }
}

static bool read_type(Reader *reader, Header *header)
{
    static const char *const supported[] = {"f2", "f4", "f8", "i1", "i2", "i4",
                                            "i8", "u1", "u2", "u4", "u8", "b1"};
    if (accept(reader, "["))
        return fk_error_set(reader->error, FK_ERROR_FILE,
                            "%s holds a structured array; save one of its fields", reader->path);
    char word[LONGEST_WORD + 1];
    if (!read_string(reader, word))
        return malformed(reader, "a type such as '<f4'");
    const char *code = word[0] && strchr("<>|=", word[0]) ? word + 1 : word;
    for (size_t i = 0; i < sizeof supported / sizeof *supported; i++) {
        if (strcmp(code, supported[i]) == 0) {
            bool host_is_big_endian = *(const char *)&(uint16_t){1} == 0;
            header->big_endian = word[0] == '>' || (word[0] != '<' && host_is_big_endian);
            header->kind = code[0];
            header->item_size = code[1] - '0';
            return true;
        }
    }
    return fk_error_set(reader->error, FK_ERROR_FILE,
                        "%s holds %s ('%s'); only float16, float32, float64, integers and bool "
                        "can be read",
                        reader->path, describe_other_kind(code[0]), word);
}

static bool read_order(Reader *reader, Header *header)
{
    header->fortran_order = accept(reader, "True");
    return header->fortran_order || accept(reader, "False") || malformed(reader, "True or False");
}

static bool read_size(Reader *reader, int *size)
{
    const char *first = reader->at;
    int64_t value = 0;
    for (; reader->at < reader->end && isdigit((unsigned char)*reader->at); reader->at++) {
        value = value * 10 + (*reader->at - '0');
        if (value > INT32_MAX)
            return fk_error_set(reader->error, FK_ERROR_LIMIT, "%s claims a size above %d",
                                reader->path, INT32_MAX);
    }
    if (reader->at == first)
        return malformed(reader, "a size of 0 or more in the shape");
    accept(reader, "L"); /* Python 2 marks long integers. */
    *size = (int)value;
    return true;
}

static bool read_shape(Reader *reader, Header *header)
{
    if (!accept(reader, "("))
        return malformed(reader, "a tuple as the shape");
    for (header->rank = 0; !accept(reader, ")");) {
        if (header->rank == FK_MAX_RANK)
            return fk_error_set(reader->error, FK_ERROR_SHAPE,
                                "%s has more than %d axes, the highest rank", reader->path,
                                FK_MAX_RANK);
        if (!read_size(reader, &header->dims[header->rank++]))
            return false;
        if (!accept(reader, ","))
            return accept(reader, ")") || malformed(reader, "',' or ')' in the shape");
    }
    return true;
}

static bool read_dictionary(Reader *reader, Header *header)
{
    static const struct {
        const char *key;
        bool (*read)(Reader *, Header *);
    } entries[] = {{"descr", read_type}, {"fortran_order", read_order}, {"shape", read_shape}};
    enum { ENTRY_COUNT = sizeof entries / sizeof *entries };

    if (!accept(reader, "{"))
        return malformed(reader, "a dictionary");
    bool seen[ENTRY_COUNT] = {false};
    for (int i = 0; i < ENTRY_COUNT; i++) {
        char key[LONGEST_WORD + 1];
        bool has_key = read_string(reader, key) && accept(reader, ":");
        int entry = 0;
        while (has_key && entry < ENTRY_COUNT && strcmp(key, entries[entry].key) != 0)
            entry++;
        if (!has_key || entry == ENTRY_COUNT || seen[entry])
            return malformed(reader, "'descr', 'fortran_order' and 'shape', once each");
        seen[entry] = true;
        if (!entries[entry].read(reader, header))
            return false;
        accept(reader, ",");
    }
    return accept(reader, "}") || malformed(reader, "'}'");
}

/* Returns the offset of the elements, or 0 on failure. */
static size_t read_header(Header *header, const Bytes *file, const char *path, fk_error *error)
{
    int version = file->size >= LENGTH_AT ? (uint8_t)file->data[VERSION_AT] : 1;
    if (version < 1 || version > 3) {
        fk_error_set(error, FK_ERROR_FILE, "%s is a .npy file of version %d; 1 to 3 can be read",
                     path, version);
        return 0;
    }
    int length_size = version == 1 ? 2 : 4;
    size_t start = LENGTH_AT + (size_t)length_size;
    uint64_t length =
        file->size < start ? 0 : load_bits(file->data + LENGTH_AT, length_size, false);
    if (start + length > file->size) {
        fk_error_set(error, FK_ERROR_FILE, "%s is truncated: it ends inside its header", path);
        return 0;
    }
    Reader reader = {file->data + start, file->data + start + length, path, error};
    return read_dictionary(&reader, header) ? start + (size_t)length : 0;
}

/* The elements -------------------------------------------------------------------------------- */

static bool set_float(HostTensor *tensor, size_t offset, uint64_t bits, const Header *header,
                      const char *path, fk_error *error)
{
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    int size = header->item_size;
    float value = size == 2   ? fk_half_to_float((uint16_t)bits)
                  : size == 4 ? narrow.value
                              : (float)wide.value;
    if (size == 8 && isinf(value) && !isinf(wide.value))
        return fk_error_set(error, FK_ERROR_FILE,
                            "%s holds %.9g, which is too large for float32; scale or clip it", path,
                            wide.value);
    tensor->floats[offset] = value;
    return true;
}

static bool set_integer(HostTensor *tensor, size_t offset, uint64_t bits, const Header *header,
                        const char *path, fk_error *error)
{
    uint64_t sign = (uint64_t)1 << (8 * header->item_size - 1);
    bool negative = header->kind == 'i' && (bits & sign);
    if (!negative && bits > INT64_MAX)
        return fk_error_set(error, FK_ERROR_FILE, "%s holds %llu" DOES_NOT_FIT, path,
                            (unsigned long long)bits);
    int64_t value = negative ? -1 - (int64_t)(~bits & (sign - 1)) : (int64_t)bits;
    return host_tensor_set_integer(tensor, offset, header->kind == 'b' ? value != 0 : value, error);
}

/* Where the element at a row-major offset lies when the first axis varies fastest. */
static size_t column_major_offset(const Header *header, size_t offset)
{
    size_t result = 0;
    for (int axis = header->rank - 1; axis >= 0; axis--) {
        size_t size = (size_t)header->dims[axis];
        result = result * size + offset % size;
        offset /= size;
    }
    return result;
}

bool npy_decode(HostTensor *tensor, const Bytes *file, const char *path, fk_error *error)
{
    Header header = {0};
    size_t start = read_header(&header, file, path, error);
    if (!start)
        return false;
    fk_shape shape = {header.dims, header.rank};
    size_t count = count_elements(shape);
    if (count == SIZE_MAX)
        return fk_error_set(error, FK_ERROR_LIMIT, "%s claims more than %d elements", path,
                            INT32_MAX);
    size_t item_size = (size_t)header.item_size;
    size_t present = (file->size - start) / item_size;
    if (present < count)
        return fk_error_set(error, FK_ERROR_FILE,
                            "%s is truncated: it holds %zu of its %zu elements", path, present,
                            count);
    if (!host_tensor_create(tensor, shape, header.kind == 'f' ? FK_FLOAT32 : FK_INT32, error))
        return false;
    tensor->is_int64 = header.kind != 'f' && (header.kind != 'i' || header.item_size != 4);

    for (size_t i = 0; i < count; i++) {
        size_t offset = header.fortran_order ? column_major_offset(&header, i) : i;
        const char *item = file->data + start + offset * item_size;
        uint64_t bits = load_bits(item, header.item_size, header.big_endian);
        if (!(header.kind == 'f' ? set_float(tensor, i, bits, &header, path, error)
                                 : set_integer(tensor, i, bits, &header, path, error)))
            return false;
    }
    return true;
}

/* Writing ------------------------------------------------------------------------------------- */

enum { DICTIONARY_BYTES = 64 + FK_MAX_RANK * sizeof "2147483647, " };

static size_t write_dictionary(const HostTensor *tensor, char text[DICTIONARY_BYTES])
{
    int size = sprintf(text, "{'descr': '<%c4', 'fortran_order': False, 'shape': (",
                       tensor->dtype == FK_INT32 ? 'i' : 'f');
    for (int axis = 0; axis < tensor->rank; axis++)
        size += sprintf(text + size, axis ? ", %d" : "%d", tensor->dims[axis]);
    size += sprintf(text + size, "%s), }", tensor->rank == 1 ? "," : "");
    return (size_t)size;
}

bool npy_encode(const HostTensor *tensor, Bytes *file, const char *path, fk_error *error)
{
    enum { DICTIONARY_AT = LENGTH_AT + 2 };
    char dictionary[DICTIONARY_BYTES];
    size_t size = write_dictionary(tensor, dictionary);
    size_t start = ((DICTIONARY_AT + size) / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT;
    char *bytes = bytes_extend(file, start + host_tensor_bytes(tensor));
    if (!bytes)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory writing %s", path);

    memset(bytes, ' ', start);
    memcpy(bytes, SIGNATURE, VERSION_AT);
    store_little_endian(bytes + VERSION_AT, 2, 1);
    store_little_endian(bytes + LENGTH_AT, 2, (uint32_t)(start - DICTIONARY_AT));
    memcpy(bytes + DICTIONARY_AT, dictionary, size);
    bytes[start - 1] = '\n';
    for (size_t i = 0; i < tensor->count; i++) {
        uint32_t bits;
        memcpy(&bits, (const char *)tensor->data + i * sizeof bits, sizeof bits);
        store_little_endian(bytes + start + i * sizeof bits, sizeof bits, bits);
    }
    return true;
}
