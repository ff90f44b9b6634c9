#include "layout/profile.h"

#include "base/error.h"
#include "layout/format.h"

bool fk_profile_resolve(const DeviceProfile *profile, fk_spec *spec, fk_error *error)
{
    return fk_spec_resolve(spec, profile->target, &profile->limits, error);
}

bool fk_profile_settle_format(const DeviceProfile *profile, fk_spec *spec, bool stated,
                              fk_error *error)
{
    if (!profile->has_format[spec->format] && !stated)
        spec->format = fk_with_four_channels(spec->format);
    return profile->has_format[spec->format] ||
           fk_error_set(error, FK_ERROR_UNSUPPORTED,
                        "the device cannot draw to and read %s textures, which storage %s needs "
                        "here; storage f32-in-rgba8 works on every device",
                        fk_format_name(spec->format), fk_storage_name(spec->storage));
}
