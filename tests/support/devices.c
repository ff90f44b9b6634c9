/* The devices of a suite, each made when it is first asked for. */
#include <stdlib.h>
#include <string.h>

#include "support/internal.h"
#include "support/options.h"
#include "support/system.h"

typedef struct Slot {
    fk_target target;
    fk_limits limits;
    fk_device *device; /* NULL if the machine has none */
} Slot;

static Slot slots[64];
static size_t slot_count;

static void destroy_devices(void)
{
    while (slot_count)
        fk_device_destroy(slots[--slot_count].device);
}

static bool same_limits(fk_limits a, fk_limits b)
{
    return a.texture_size == b.texture_size && a.inputs == b.inputs && a.outputs == b.outputs &&
           a.loop_iterations == b.loop_iterations && a.int_bits == b.int_bits &&
           a.no_float_textures == b.no_float_textures &&
           a.rearranges_floats == b.rearranges_floats && a.renderer == b.renderer &&
           a.no_blending == b.no_blending;
}

bool driver_lacks(fk_target target)
{
    const char *name = getenv("FRAGKIT_TEST_LACKS");
    return name && strcmp(name, fk_target_name(target)) == 0;
}

fk_target last_target(void)
{
    const char *version = getenv("MESA_GLES_VERSION_OVERRIDE");
    if (version && strcmp(version, "2.0") == 0)
        return FK_TARGET_ES100;
    return driver_lacks(FK_TARGET_GL330) ? FK_TARGET_ES300 : FK_TARGET_GL330;
}

/* Where a driver does not load, the system's takes its place without a word. */
void assert_named_driver(const char *renderer, const char *version)
{
    const char *pattern = getenv("FRAGKIT_TEST_DRIVER");
    if (!pattern)
        return;
    const char *driver = test_format("%s; %s", renderer, version);
    if (!matches_pattern(driver, pattern))
        fail_msg("FRAGKIT_TEST_DRIVER is '%s', but the driver is '%s'", pattern, driver);
}

fk_device *find_device(fk_target target, fk_limits limits)
{
    static bool has_said_so;
    if (is_recording()) {
        if (!has_said_so)
            skip_part("a suite that records uses no device");
        has_said_so = true;
        return NULL;
    }
    for (size_t i = 0; i < slot_count; i++)
        if (slots[i].target == target && same_limits(slots[i].limits, limits))
            return slots[i].device;

    assert_true(slot_count < COUNT_OF(slots));
    fk_error error = {0};
    fk_device *device =
        fk_device_create(&(fk_device_desc){.target = target, .limits = limits}, &error);
    if (error.status == FK_ERROR_DEVICE && !getenv("FRAGKIT_TEST_DRIVER"))
        skip_part("no device for %s: %s", fk_target_name(target), error.message);
    else
        ASSERT_OK(&error);
    if (getenv("FRAGKIT_TEST_DRIVER")) {
        fk_device_info info;
        assert_true(fk_device_get_info(device, &info, NULL));
        assert_named_driver(info.renderer, info.version);
    }

    apply_suite_options(device);
    if (slot_count == 0)
        at_suite_end(destroy_devices);
    slots[slot_count++] = (Slot){target, limits, device};
    return device;
}

fk_device *test_device(fk_target target)
{
    fk_device *device = find_device(target, (fk_limits){0});
    if (!device)
        skip_test("the test needs a device for %s", fk_target_name(target));
    return device;
}
