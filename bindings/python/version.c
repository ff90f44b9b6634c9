/* The version of the library that the package carries. */
#include <fragkit/base.h>

FK_API const char *fk_bridge_version(void)
{
    return FK_VERSION;
}
