/* Prints a shader that fragkit_embed has compiled in. */
#include <stdio.h>

#include "embedded_shaders.h"

int main(void)
{
    return fputs(embedded_shaders_empty, stdout) < 0;
}
