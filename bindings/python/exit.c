/* How the child of a fork ends, if its parent has a GL driver. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <fragkit/base.h>

#ifdef __GLIBC__
static void end_now(int status, void *unused)
{
    (void)unused;
    fflush(NULL);
    _exit(status);
}
#endif

/* Mesa's would wait for ever for threads that the fork has left behind. Handlers that the child
 * adds still run. Only glibc tells a handler the status. */
FK_API void fk_bridge_skip_inherited_exit_handlers(void)
{
#ifdef __GLIBC__
    on_exit(end_now, NULL);
#endif
}
