/* ONNX's reference draws from NumPy's RandomState, which is the Mersenne Twister MT19937 of
 * Matsumoto and Nishimura. That is sequential, so the host runs it. */
#include "ops/tools/random_mask.h"

enum { TWISTER_WORDS = 624, TWISTER_LAG = 397 };

typedef struct Twister {
    uint32_t words[TWISTER_WORDS];
    int next;
} Twister;

static uint32_t next_word(Twister *twister)
{
    uint32_t *words = twister->words;
    int at = twister->next;
    twister->next = (at + 1) % TWISTER_WORDS;
    uint32_t joined = (words[at] & 0x80000000U) | (words[twister->next] & 0x7FFFFFFFU);
    uint32_t word = words[at] =
        words[(at + TWISTER_LAG) % TWISTER_WORDS] ^ joined >> 1 ^ (joined & 1 ? 0x9908B0DFU : 0);
    word ^= word >> 11;
    word ^= word << 7 & 0x9D2C5680U;
    word ^= word << 15 & 0xEFC60000U;
    return word ^ word >> 18;
}

typedef struct MaskSettings {
    Twister *twister;
    float ratio;
} MaskSettings;

/* Draws a number in [0, 1) of 53 bits. */
static HostNumber mask_twin(const HostElement *element)
{
    const MaskSettings *settings = element->settings;
    uint32_t high = next_word(settings->twister) >> 5, low = next_word(settings->twister) >> 6;
    return (HostNumber){high * 0x1p-27 + low * 0x1p-53 >= settings->ratio};
}

fk_value *fk_op_random_mask(Op *op, Dims shape, uint32_t seed, float ratio)
{
    Twister twister = {.words = {seed}};
    for (uint32_t i = 1; i < TWISTER_WORDS; i++)
        twister.words[i] = 1812433253U * (twister.words[i - 1] ^ twister.words[i - 1] >> 30) + i;
    OpKernel kernel = {.op = op, .twin = mask_twin, .settings = &(MaskSettings){&twister, ratio}};
    return fk_op_compute(&kernel, shape, FK_TYPE_BOOL);
}
