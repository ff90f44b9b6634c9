/* Stands in for libFuzzer: runs a target once on each file that is named. */
#include <stdio.h>
#include <stdlib.h>

#include "files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        fk_error error = {0};
        Bytes input;
        if (!read_file(&input, argv[i], SIZE_MAX, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        LLVMFuzzerTestOneInput((const uint8_t *)input.data, input.size);
        free(input.data);
    }
    return argc < 2;
}
