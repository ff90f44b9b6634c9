#include "platform/number.h"

#include <math.h>
#include <stdlib.h>

/* Just below a power of two, MinGW's strtod may give the wrong neighbour. The 11 further bits of
 * strtold tell which is nearer, unless they say halfway. */
double fk_nearest_double(const char *text, char **end)
{
    long double exact = strtold(text, end);
    double read = strtod(text, NULL), rounded = (double)exact;
    return fabsl(exact - read) <= fabsl(exact - rounded) ? read : rounded;
}
