/* fragkit info: what the device is, what it can store, and its limits. */
#include <stdio.h>

#include <fragkit/runtime.h>

#include "commands.h"

static void print_text(const char *label, const char *text)
{
    printf("%-19s%s\n", label, text);
}

static void print_flag(const char *label, bool flag)
{
    print_text(label, flag ? "yes" : "no");
}

static void print_limit(const char *label, int limit)
{
    char text[16];
    snprintf(text, sizeof text, "%d", limit);
    print_text(label, limit ? text : "no limit");
}

static void print_info(const fk_device_info *info)
{
    print_text("vendor:", info->vendor);
    print_text("renderer:", info->renderer);
    print_text("version:", info->version);
    print_flag("software:", info->software);
    print_text("target:", fk_target_name(info->target));
    print_text("storage:", fk_storage_name(info->storage));
    print_flag("float textures:", !info->limits.no_float_textures);
    print_flag("half floats:", info->half_floats);
    print_flag("external textures:", info->external_textures);
    print_flag("NaN:", info->nan);
    print_limit("texture size:", info->limits.texture_size);
    print_limit("inputs:", info->limits.inputs);
    print_limit("outputs a draw:", info->limits.outputs);
    print_limit("loop iterations:", info->limits.loop_iterations);
    print_limit("integer bits:", info->limits.int_bits);
}

bool command_info(const Options *options, fk_error *error)
{
    fk_device *device = fk_device_create(
        &(fk_device_desc){.adapter = options->adapter, .target = options->target}, error);
    fk_device_info info;
    bool ok = fk_device_get_info(device, &info, error);
    if (ok)
        print_info(&info);
    fk_device_destroy(device);
    return ok;
}
