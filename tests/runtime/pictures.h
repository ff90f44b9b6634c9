/* Pictures in every form that a device has, and bytes to fill them with. */
#ifndef FK_TESTS_RUNTIME_PICTURES_H
#define FK_TESTS_RUNTIME_PICTURES_H

#include <fragkit/transfer.h>

#include "support/host.h"

enum { GAP = 0xA5 }; /* what lies between rows */

typedef struct Picture {
    fk_tensor *tensor;
    int height, width, channels;
    size_t row; /* in bytes */
    const char *title;
} Picture;

/* With `channels` 0 its shape is [H, W]. */
Picture make_picture(fk_device *device, int height, int width, int channels, fk_layout layout,
                     fk_storage storage);

/* Calls `check` for small pictures in each layout and storage. The channels take turns. */
void for_each_form(fk_device *device, void (*check)(const Picture *picture));

/* The byte of element `index` in one of many patterns. */
uint8_t byte_of(size_t index, int pattern);

/* Rows `stride` apart with no last gap, in test_memory; all GAP for a negative pattern. */
uint8_t *pixels_of(const Picture *picture, size_t stride, int pattern);
size_t size_of(const Picture *picture, size_t stride);

/* Through fk_tensor_write and fk_tensor_read. What is written is off by less than half a step. */
void write_elements(const Picture *picture, int pattern);
void assert_elements(const Picture *picture, int pattern);

void assert_pixels(const Picture *picture, const uint8_t *found, size_t stride, int pattern);

#endif
