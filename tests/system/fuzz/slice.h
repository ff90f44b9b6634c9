/* Dividing a fuzzer's input into several files. */
#ifndef FK_TESTS_FUZZ_SLICE_H
#define FK_TESTS_FUZZ_SLICE_H

#include <string.h>

typedef struct Slice {
    const char *text;
    size_t size;
} Slice;

/* Cuts off and returns what follows the marker. */
static inline Slice split(Slice *slice, const char *marker)
{
    size_t length = strlen(marker);
    for (size_t at = 0; at + length <= slice->size; at++) {
        if (slice->text[at] == marker[0] && memcmp(slice->text + at, marker, length) == 0) {
            Slice rest = {slice->text + at + length, slice->size - at - length};
            slice->size = at;
            return rest;
        }
    }
    return (Slice){"", 0};
}

#endif
