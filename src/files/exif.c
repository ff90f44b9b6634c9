/* The one tag of Exif that decides what a picture shows. Exif is laid out as a TIFF file: a byte
 * order, 42, and the offset of a directory, which is a count and then that many entries. */
#include "base/memory.h"
#include "picture.h"

enum {
    DIRECTORY_OFFSET_AT = 4,
    ENTRY_BYTES = 12, /* a tag, a type, a count, and a value that starts in the last four */
    TYPE_AT = 2,
    VALUE_AT = 8,
    ORIENTATION_TAG = 0x0112,
    TYPE_LONG = 4, /* the standard asks for SHORT, which not all writers heed */
};

static const Orientation ORIENTATIONS[] = {
    [2] = {.flips_columns = true},
    [3] = {.flips_rows = true, .flips_columns = true},
    [4] = {.flips_rows = true},
    [5] = {.transposes = true},
    [6] = {.flips_rows = true, .transposes = true},
    [7] = {.flips_rows = true, .flips_columns = true, .transposes = true},
    [8] = {.flips_columns = true, .transposes = true},
};

typedef struct Exif {
    const uint8_t *bytes;
    size_t size;
} Exif;

/* 0 if it lies outside the block. */
static uint64_t number_at(Exif exif, uint64_t offset, int size)
{
    if (offset + (uint64_t)size > exif.size)
        return 0;
    return load_bits((const char *)exif.bytes + offset, size, exif.bytes[0] == 'M');
}

Orientation exif_orientation(const uint8_t *exif, size_t size)
{
    Exif block = {exif, size};
    uint64_t directory = number_at(block, DIRECTORY_OFFSET_AT, 4), value = 0;
    for (uint64_t i = 0; !value && i < number_at(block, directory, 2); i++) {
        uint64_t entry = directory + 2 + i * ENTRY_BYTES;
        bool is_long = number_at(block, entry + TYPE_AT, 2) == TYPE_LONG;
        if (number_at(block, entry, 2) == ORIENTATION_TAG)
            value = number_at(block, entry + VALUE_AT, is_long ? 4 : 2);
    }
    return ORIENTATIONS[value < COUNT_OF(ORIENTATIONS) ? value : 0];
}
