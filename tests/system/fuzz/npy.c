/* The fuzzer's way into the reader of .npy files. What it reads must also survive being written. */
#include <stdlib.h>
#include <string.h>

#include "formats.h"
#include "promise.h"

static void check_round_trip(const HostTensor *tensor)
{
    Bytes file = {0};
    HostTensor copy = {0};
    require(npy_encode(tensor, &file, "copy", NULL) && npy_decode(&copy, &file, "copy", NULL));
    require(copy.dtype == tensor->dtype && copy.rank == tensor->rank);
    require(memcmp(copy.dims, tensor->dims, sizeof copy.dims) == 0);
    require(memcmp(copy.data, tensor->data, host_tensor_bytes(tensor)) == 0);
    host_tensor_free(&copy);
    free(file.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes file = {(char *)data, size, size};
    if (!is_npy(&file))
        return 0;
    fk_error error = {0};
    HostTensor tensor = {0};
    bool ok = npy_decode(&tensor, &file, "input.npy", &error);
    require(ok == (error.status == FK_OK));
    /* No claim makes it allocate more than the file's own size calls for. */
    require(tensor.count <= size);
    if (ok)
        check_round_trip(&tensor);
    else
        require(strstr(error.message, "input.npy") != NULL);
    host_tensor_free(&tensor);
    return 0;
}
