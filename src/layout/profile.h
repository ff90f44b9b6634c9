/* What is known of a device, as plain data: all that is needed to choose layouts and shaders for
 * it. src/gl fills it in, and whoever reads it needs no GL. */
#ifndef FK_LAYOUT_PROFILE_H
#define FK_LAYOUT_PROFILE_H

#include <fragkit/layout.h>

#include "layout/traits.h"

typedef struct DeviceProfile {
    fk_target target;
    fk_limits limits;
    const DeviceTraits *traits;           /* by the name in `limits` */
    bool has_format[FK_FORMAT_RGBA8 + 1]; /* The device is known to draw to it and read it. */
} DeviceProfile;

/* As fk_spec_resolve. */
bool fk_profile_resolve(const DeviceProfile *profile, fk_spec *spec, fk_error *error);

/* Makes sure that the device has a resolved spec's format. Unless the caller `stated` the format,
 * four channels may stand in for one. */
bool fk_profile_settle_format(const DeviceProfile *profile, fk_spec *spec, bool stated,
                              fk_error *error);

#endif
