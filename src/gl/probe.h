/* What a device can really do, found by drawing and reading back.
 *
 * Extensions do not tell: sampling a format implies neither drawing to it nor reading it, and no
 * query reveals that a driver stops long loops. */
#ifndef FK_GL_PROBE_H
#define FK_GL_PROBE_H

#include <fragkit/runtime.h>

typedef struct FormatProbe {
    bool tried, works;
    bool reads_as_stored; /* and not only in the format that GL promises */
} FormatProbe;

typedef struct Probes {
    FormatProbe formats[FK_FORMAT_RGBA8 + 1];
    bool nan;
    bool only_short_loops; /* The driver rejects a loop that it cannot unroll. */
} Probes;

/* Finds the storage for floats, the loop budget and whether arithmetic is rearranged, which go into
 * `found`, and whether NaN survives. */
bool fk_probe_device(fk_device *device, fk_limits *found, fk_error *error);

/* Fills in the probe of a format other than RGBA8, once. A format that does not work is no failure.
 */
bool fk_probe_format(fk_device *device, fk_format format, fk_error *error);

/* Makes sure that a resolved spec's format works. Unless the caller `stated` the format, four
 * channels may stand in for one. */
bool fk_settle_format(fk_device *device, fk_spec *spec, bool stated, fk_error *error);

#endif
