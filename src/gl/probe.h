/* What a device can really do, found by drawing and reading back.
 *
 * Extensions do not tell: sampling a format implies neither drawing to it nor reading it, and no
 * query reveals that a driver stops long loops. */
#ifndef FK_GL_PROBE_H
#define FK_GL_PROBE_H

#include "gl/gpu.h"

/* Finds the storage for floats, the loop budget, the attachments that fit, whether arithmetic is
 * rearranged, and whether NaN survives. Refuses a device whose floats are too short. Like the
 * others, it is called with the GPU entered. */
bool fk_probe_device(Gpu *gpu, fk_error *error);

/* Notes in the profile whether a format works, once. One that does not is no failure. */
bool fk_probe_format(Gpu *gpu, fk_format format, fk_error *error);

/* Likewise for all that the device's tensors may lie in, with or without half floats. */
bool fk_probe_formats(Gpu *gpu, bool with_halves, fk_error *error);

/* Notes in the profile which of the formats that are known to work can be stacked, once. */
bool fk_probe_stacking(Gpu *gpu, fk_error *error);

/* Notes in the profile whether fk_draw_points works, once: `no_blending` among its limits, and
 * `blends_extremes`. */
bool fk_probe_blending(Gpu *gpu, fk_error *error);

/* As fk_profile_settle_format, after the probes that it depends on. */
bool fk_probe_and_settle_format(Gpu *gpu, fk_spec *spec, bool stated, fk_error *error);

#endif
