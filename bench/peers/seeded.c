/* A recipe is text: the lowest and highest value, their mean and deviation, and then runs that
 * cover the values in order. `N ?` is N random values, and `N = V` is N times the value V.
 *
 * Zeros stay, since they may be padding, and so does an input that holds only whole numbers, since
 * they may be indices. The rest keep their range, mean and deviation, so that a variance stays
 * positive and a network's sums stay as large as they were. */
#include "seeded.h"

#include <math.h>

/* Of the largest sum. Drivers differ in fused multiplications and in their exp. */
static const double TOLERANCE = 1e-3;

/* Uniform in [-1, 1). */
static double next_random(uint32_t *state)
{
    *state = *state * 1664525u + 1013904223u;
    return *state / 0x1p31 - 1;
}

void write_recipe(FILE *file, const float *values, size_t count)
{
    double low = INFINITY, high = -INFINITY, sum = 0, squares = 0, nonzero = 0;
    bool is_whole = true;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        if (value == 0)
            continue;
        low = fmin(low, value);
        high = fmax(high, value);
        sum += value;
        squares += value * value;
        nonzero++;
        is_whole = is_whole && value == floor(value);
    }
    double mean = sum / fmax(nonzero, 1), variance = squares / fmax(nonzero, 1) - mean * mean;
    fprintf(file, "%.9g %.9g %.9g %.9g\n", low, high, mean, sqrt(fmax(variance, 0)));

    for (size_t start = 0, end = 0; start < count; start = end) {
        bool stays = is_whole || values[start] == 0;
        while (end < count && (stays ? values[end] == values[start] : values[end] != 0))
            end++;
        if (stays)
            fprintf(file, "%zu = %.9g\n", end - start, values[start]);
        else
            fprintf(file, "%zu ?\n", end - start);
    }
}

bool follow_recipe(FILE *file, uint32_t seed, float *values, size_t count)
{
    double low, high, mean, deviation;
    if (fscanf(file, "%lf %lf %lf %lf", &low, &high, &mean, &deviation) != 4)
        return false;
    uint32_t state = seed * 2654435761u;
    for (size_t i = 0; i < count;) {
        size_t length;
        char kind;
        double value = 0;
        if (fscanf(file, "%zu %c", &length, &kind) != 2 || length > count - i ||
            (kind != '?' && (kind != '=' || fscanf(file, "%lf", &value) != 1)))
            return false;
        for (; length; length--) {
            if (kind == '?')
                value = fmin(fmax(mean + sqrt(3) * deviation * next_random(&state), low), high);
            values[i++] = (float)value;
        }
    }
    return true;
}

/* Each value has a weight of its own, so that values in the wrong places show. */
Digest digest_of(const float *values, size_t count)
{
    Digest digest = {0};
    uint32_t state = 1;
    for (size_t i = 0; i < count; i++)
        digest.sums[i % DIGEST_BUCKETS] += next_random(&state) * values[i];
    return digest;
}

static double largest_sum(const Digest *digest)
{
    double largest = 0;
    for (int i = 0; i < DIGEST_BUCKETS; i++)
        largest = fmax(largest, fabs(digest->sums[i]));
    return largest;
}

bool is_telling(const Digest *digest)
{
    for (int i = 0; i < DIGEST_BUCKETS; i++)
        if (!isfinite(digest->sums[i]))
            return false;
    return largest_sum(digest) > 0;
}

void write_digest(FILE *file, const Digest *digest)
{
    for (int i = 0; i < DIGEST_BUCKETS; i++)
        fprintf(file, "%.9g\n", digest->sums[i]);
}

bool matches_digest(FILE *file, const Digest *digest)
{
    double allowed = TOLERANCE * largest_sum(digest), expected;
    for (int i = 0; i < DIGEST_BUCKETS; i++)
        if (fscanf(file, "%lf", &expected) != 1 || !(fabs(digest->sums[i] - expected) <= allowed))
            return false;
    return is_telling(digest);
}
