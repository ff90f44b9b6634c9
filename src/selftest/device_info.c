#include "selftest/device_info.h"

#include "layout/traits.h"

static void print_text(FILE *out, const char *label, const char *text)
{
    fprintf(out, "%-19s%s\n", label, text);
}

static void print_flag(FILE *out, const char *label, bool flag)
{
    print_text(out, label, flag ? "yes" : "no");
}

static void print_limit(FILE *out, const char *label, int limit)
{
    char text[16];
    snprintf(text, sizeof text, "%d", limit);
    print_text(out, label, limit ? text : "no limit");
}

static void print_traits(FILE *out, const DeviceTraits *traits)
{
    print_text(out, "traits:", traits->name);
    print_limit(out, "  registers:", traits->registers);
    print_limit(out, "  instructions:", traits->instructions);
    print_limit(out, "  bits a pixel:", traits->pixel_bits);
    print_text(out, "  fetches:", traits->fetches == FETCH_BY_TEXEL ? "texelFetch" : "texture");
    print_limit(out, "  steps a compile:", traits->compile_steps);
    print_limit(out, "  busy fragments:", traits->busy_fragments);
    for (unsigned quirk = 1; quirk <= traits->quirks; quirk <<= 1)
        if (traits->quirks & quirk)
            print_text(out, "  quirk:", fk_quirk_name(quirk));
}

void print_device_info(FILE *out, const fk_device_info *info)
{
    print_text(out, "vendor:", info->vendor);
    print_text(out, "renderer:", info->renderer);
    print_text(out, "version:", info->version);
    print_flag(out, "software:", info->software);
    print_text(out, "target:", fk_target_name(info->target));
    print_text(out, "storage:", fk_storage_name(info->storage));
    print_flag(out, "float textures:", !info->limits.no_float_textures);
    print_flag(out, "half floats:", info->half_floats);
    print_flag(out, "external textures:", info->external_textures);
    print_flag(out, "program binaries:", info->program_binaries);
    print_flag(out, "NaN:", info->nan);
    print_limit(out, "texture size:", info->limits.texture_size);
    print_limit(out, "inputs:", info->limits.inputs);
    print_limit(out, "outputs a draw:", info->limits.outputs);
    print_limit(out, "loop iterations:", info->limits.loop_iterations);
    print_limit(out, "integer bits:", info->limits.int_bits);
    print_traits(out, fk_device_traits(info->limits.renderer));
}
