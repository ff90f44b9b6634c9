/* fragkit info: what the device is, what it can store, and its limits. */
#include "commands.h"
#include "selftest/device_info.h"

bool command_info(const Options *options, fk_error *error)
{
    fk_device *device = create_device(options, error);
    fk_device_info info;
    bool ok = fk_device_get_info(device, &info, error);
    if (ok)
        print_device_info(stdout, &info);
    fk_device_destroy(device);
    return ok;
}
