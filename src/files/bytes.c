/* Growing buffers, and reading files into them. Nothing seeks, so pipes serve as well as files. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "formats.h"
#include "platform/file.h"

enum { CHUNK_BYTES = 1 << 16 };

char *bytes_extend(Bytes *bytes, size_t size)
{
    if (size >= SIZE_MAX / 2 - bytes->size)
        return NULL;
    size_t needed = bytes->size + size + 1;
    if (needed > bytes->capacity) {
        size_t capacity = needed > 2 * bytes->capacity ? needed : 2 * bytes->capacity;
        char *data = realloc(bytes->data, capacity);
        if (!data)
            return NULL;
        bytes->data = data;
        bytes->capacity = capacity;
    }
    bytes->size += size;
    bytes->data[bytes->size] = '\0';
    return bytes->data + bytes->size - size;
}

bool bytes_read(Bytes *bytes, FILE *file, size_t limit, const char *path, fk_error *error)
{
    do {
        size_t wanted = limit < CHUNK_BYTES ? limit : CHUNK_BYTES;
        char *chunk = bytes_extend(bytes, wanted);
        if (!chunk)
            return fk_error_set(error, FK_ERROR_MEMORY, "out of memory reading %s", path);
        size_t got = fread(chunk, 1, wanted, file);
        chunk[got] = '\0';
        bytes->size -= wanted - got;
        limit -= got;
        if (ferror(file))
            return fk_error_set(error, FK_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    } while (limit && !feof(file));
    return true;
}

uint64_t load_bits(const char *bytes, int size, bool big_endian)
{
    uint64_t bits = 0;
    for (int i = 0; i < size; i++)
        bits = bits << 8 | (uint8_t)bytes[big_endian ? i : size - 1 - i];
    return bits;
}

FILE *open_input(const char *path, fk_error *error)
{
    if (fk_has_failed(error))
        return NULL;
    FILE *file = strcmp(path, "-") == 0 ? stdin : fk_open_to_read(path);
    if (!file)
        fk_error_set(error, FK_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    return file;
}

void close_input(FILE *file)
{
    if (file != stdin)
        fclose(file);
}

bool read_file(Bytes *bytes, const char *path, size_t limit, fk_error *error)
{
    *bytes = (Bytes){0};
    FILE *file = open_input(path, error);
    if (!file)
        return false;
    bool ok = bytes_read(bytes, file, limit, path, error);
    if (ok && fgetc(file) != EOF)
        ok = fk_error_set(error, FK_ERROR_LIMIT, "%s is longer than %zu bytes", path, limit);
    close_input(file);
    if (!ok) {
        free(bytes->data);
        *bytes = (Bytes){0};
    }
    return ok;
}
