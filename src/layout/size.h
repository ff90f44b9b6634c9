/* The width and height that a tensor's texture gets when the caller gives none. */
#ifndef FK_LAYOUT_SIZE_H
#define FK_LAYOUT_SIZE_H

#include <fragkit/layout.h>

typedef struct Size {
    long long width, height;
} Size;

/* For a valid shape and a layout other than `auto`. The sides stay within the limit whenever the
 * layout allows it, and so does the height of so many `stacked` layers. */
Size fk_default_size(const fk_spec *spec, const fk_limits *limits, int stacked, bool avoids_thin);

/* For one texel or more. Its width is a power of two if it can be, and it keeps a device busy. */
Size fk_narrow_size(int texels, const fk_limits *limits);

#endif
