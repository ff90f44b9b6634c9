/* IEEE half floats. */
#ifndef FK_BASE_HALF_H
#define FK_BASE_HALF_H

#include <stdint.h>

/* Rounds to the nearest, ties to even; what is too large becomes infinite. */
uint16_t fk_half_from_float(float value);
float fk_half_to_float(uint16_t half);

#endif
