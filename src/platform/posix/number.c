#include "platform/number.h"

#include <stdlib.h>

double fk_nearest_double(const char *text, char **end)
{
    return strtod(text, end);
}
