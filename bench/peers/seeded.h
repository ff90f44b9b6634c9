/* What lets a trace be replayed without its texels: recipes for inputs like the recorded ones, and
 * a digest of the result that those inputs give. */
#ifndef FK_BENCH_SEEDED_H
#define FK_BENCH_SEEDED_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A prime, so that no bucket keeps to one channel or column. */
enum { DIGEST_BUCKETS = 61 };

typedef struct Digest {
    double sums[DIGEST_BUCKETS];
} Digest;

void write_recipe(FILE *file, const float *values, size_t count);

/* Reads one recipe, and follows it. */
bool follow_recipe(FILE *file, uint32_t seed, float *values, size_t count);

Digest digest_of(const float *values, size_t count);

/* False for a digest that wrong draws might give too: all zeros, or one that is not finite. */
bool is_telling(const Digest *digest);

void write_digest(FILE *file, const Digest *digest);

/* Reads a digest, and compares it with this one. */
bool matches_digest(FILE *file, const Digest *digest);

#endif
