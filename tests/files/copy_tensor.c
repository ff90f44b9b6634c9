/* copy-tensor FROM TO: reads and writes a tensor file as the command does, with no GL between. */
#include <stdio.h>

#include "files.h"

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    fk_error error = {0};
    HostTensor tensor;
    bool ok =
        host_tensor_load(&tensor, argv[1], &error) && host_tensor_save(&tensor, argv[2], &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    host_tensor_free(&tensor);
    return !ok;
}
