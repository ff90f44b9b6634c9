/* Devices that have compiled nothing yet, so that their programs can be counted. */
#ifndef FK_TESTS_RUNTIME_FRESH_DEVICES_H
#define FK_TESTS_RUNTIME_FRESH_DEVICES_H

#include "support/handles.h"
#include "support/operators.h"

/* `uniform_sizes` forces them on every shader. Skips the test if there is no such device. */
fk_device *open_device(fk_target target, bool uniform_sizes);

/* Destroys the handles too, and returns how many programs it has compiled since it was opened. */
size_t close_device(fk_device *device);

size_t count_programs(fk_device *device);

fk_tensor *upload(fk_device *device, const Host *host, fk_layout layout);

/* Exactly; the floats of these tests are small whole numbers. */
void assert_equals(fk_tensor *tensor, const Host *expected);

/* Floats from -8 to 8 with no fraction. */
Host *whole_numbers(Dims dims);

#endif
