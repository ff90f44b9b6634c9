/* One generation, from bytes.
 *
 * The bytes are the kernel. The ten after the first two also pick the options, so a seed starts
 * with a comment of ten digits:
 *
 *     //0000000000  target, passes, safe and check, limits, A's layout and storage, the output's
 *                   layout and storage, the shapes, B's dtype
 *
 * What follows a line "//include" is the text of every include, and what follows "//library" is
 * a user's library. */
#ifndef FK_TESTS_FUZZ_GENERATE_H
#define FK_TESTS_FUZZ_GENERATE_H

#include <fragkit/generate.h>

enum { FIRST_OPTION = 2, OPTION_COUNT = 10 };

/* Aborts if the generator breaks a promise of its API. */
void generate_from_bytes(const uint8_t *data, size_t size, fk_error *error);

#endif
