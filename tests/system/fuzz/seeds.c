/* A seed that is refused would keep the fuzzer out of the passes. */
#include <glob.h>
#include <stdio.h>

#include "support/support.h"
#include "system/fuzz/generate.h"

TEST(every_seed_generates)
{
    glob_t seeds;
    assert_int_equal(glob(SEED_FOLDER "/*.glsl", 0, NULL, &seeds), 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        uint8_t bytes[4096];
        FILE *file = fopen(seeds.gl_pathv[i], "rb");
        assert_non_null(file);
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);

        fk_error error = {0};
        generate_from_bytes(bytes, size, &error);
        if (error.status)
            fail_msg("%s: %s", seeds.gl_pathv[i], error.message);
    }
    globfree(&seeds);
}

SUITE(cmocka_unit_test(every_seed_generates))
