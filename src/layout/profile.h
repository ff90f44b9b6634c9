/* What is known of a device, as plain data: all that is needed to choose layouts and shaders for
 * it. src/gl fills it in, and whoever reads it needs no GL. */
#ifndef FK_LAYOUT_PROFILE_H
#define FK_LAYOUT_PROFILE_H

#include <fragkit/layout.h>

#include "layout/traits.h"

/* How points that fall on one texel are combined. */
typedef enum Blend { BLEND_ADD, BLEND_MIN, BLEND_MAX } Blend;

/* Points are drawn this many at a time. */
enum { POINTS_A_CHUNK = 65536 };

typedef struct DeviceProfile {
    fk_target target;
    fk_limits limits;
    const DeviceTraits *traits;           /* by the name in `limits` */
    bool has_format[FK_FORMAT_RGBA8 + 1]; /* The device is known to draw to it and read it. */
    bool stacks[FK_FORMAT_RGBA8 + 1];     /* It is known to copy it exactly, as stacking takes. */
    bool blends_extremes;                 /* BLEND_MIN and BLEND_MAX are known to work too. */
} DeviceProfile;

/* As fk_spec_resolve. */
bool fk_profile_resolve(const DeviceProfile *profile, fk_spec *spec, fk_error *error);

/* Makes sure that the device has a resolved spec's format. Unless the caller `stated` the format,
 * four channels may stand in for one. */
bool fk_profile_settle_format(const DeviceProfile *profile, fk_spec *spec, bool stated,
                              fk_error *error);

#endif
