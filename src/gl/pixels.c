/* GL is handed the caller's memory for all the rows that it can take as they lie. The others go
 * through a band of texels on the host, where padding is added or dropped. */
#include "gl/pixels.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "gl/texels.h"
#include "gl/transfer.h"

/* Where a transfer is a copy on the CPU, a band that stays in its cache is nearly free. */
enum { CACHED_BYTES = 128 << 10 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Padding ------------------------------------------------------------------------------------ */

/* Compilers turn a loop over so many pixels of one or two bytes into vector instructions. */
enum { RUN = 32 };

/* Pixels of three bytes go two at a time, in words that reach into the next pixel. */
static const uint64_t FIRST_PIXEL = 0xFFFFFF, SECOND_PIXEL = 0xFFFFFF000000;

/* How many of the pixels go in runs or in pairs. The rest go byte by byte. */
static size_t count_fast(size_t count, size_t channels)
{
    if (!fk_is_little_endian())
        return 0;
    return channels == 3 ? (count - 1) / 2 * 2 : count / RUN * RUN;
}

static inline void pad_run(const uint8_t *restrict pixels, size_t channels,
                           uint8_t *restrict texels)
{
    for (size_t i = 0; i < RUN; i++) {
        uint16_t pixel = pixels[i];
        if (channels == 2)
            memcpy(&pixel, pixels + 2 * i, sizeof pixel);
        memcpy(texels + 4 * i, &(uint32_t){pixel}, sizeof(uint32_t));
    }
}

static inline void unpad_run(const uint8_t *restrict texels, size_t channels,
                             uint8_t *restrict pixels)
{
    for (size_t i = 0; i < RUN; i++) {
        uint32_t texel;
        memcpy(&texel, texels + 4 * i, sizeof texel);
        if (channels == 2)
            memcpy(pixels + 2 * i, &(uint16_t){(uint16_t)texel}, sizeof(uint16_t));
        else
            pixels[i] = (uint8_t)texel;
    }
}

static void pad(const uint8_t *pixels, size_t count, size_t channels, uint8_t *texels)
{
    size_t fast = count_fast(count, channels), i = 0;
    for (; channels == 1 && i < fast; i += RUN)
        pad_run(pixels + i, 1, texels + 4 * i);
    for (; channels == 2 && i < fast; i += RUN)
        pad_run(pixels + 2 * i, 2, texels + 4 * i);
    for (uint64_t word; i < fast; i += 2) {
        memcpy(&word, pixels + 3 * i, sizeof word);
        word = (word & FIRST_PIXEL) | (word & SECOND_PIXEL) << 8;
        memcpy(texels + 4 * i, &word, sizeof word);
    }
    for (; i < count; i++)
        for (size_t channel = 0; channel < 4; channel++)
            texels[4 * i + channel] = channel < channels ? pixels[channels * i + channel] : 0;
}

static void unpad(const uint8_t *texels, size_t count, size_t channels, uint8_t *pixels)
{
    size_t fast = count_fast(count, channels), i = 0;
    for (; channels == 1 && i < fast; i += RUN)
        unpad_run(texels + 4 * i, 1, pixels + i);
    for (; channels == 2 && i < fast; i += RUN)
        unpad_run(texels + 4 * i, 2, pixels + 2 * i);
    for (uint64_t word; i < fast; i += 2) {
        memcpy(&word, texels + 4 * i, sizeof word);
        word = (word & FIRST_PIXEL) | (word >> 8 & SECOND_PIXEL);
        memcpy(pixels + 3 * i, &word, sizeof word);
    }
    for (; i < count; i++)
        for (size_t channel = 0; channel < channels; channel++)
            pixels[channels * i + channel] = texels[4 * i + channel];
}

/* Bands -------------------------------------------------------------------------------------- */

/* Consecutive texels, and the pixels' bytes that they hold, counted without gaps. */
typedef struct Band {
    PixelRows rows;
    size_t channels; /* of a texel */
    size_t first, end;
} Band;

/* The bytes of a band from one of them to the end of its row on the host. */
typedef struct Piece {
    size_t in_pixels, in_texels, size;
} Piece;

static Band band_of(PixelRows rows, int channels, size_t first_texel, size_t texels)
{
    size_t per_texel = (size_t)rows.per_texel, all = rows.count * rows.size;
    return (Band){rows, (size_t)channels, least(first_texel * per_texel, all),
                  least((first_texel + texels) * per_texel, all)};
}

static bool is_padded(const Band *band)
{
    return band->channels != (size_t)band->rows.per_texel;
}

static size_t offset_in_texels(const Band *band, size_t byte)
{
    size_t offset = byte - band->first;
    return is_padded(band) ? offset / (size_t)band->rows.per_texel * band->channels : offset;
}

static Piece piece_at(const Band *band, size_t byte)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): empty rows have no byte. */
    size_t row = byte / band->rows.size, column = byte % band->rows.size;
    return (Piece){row * band->rows.stride + column, offset_in_texels(band, byte),
                   least(band->rows.size - column, band->end - byte)};
}

static void fill_band(const Band *band, const uint8_t *pixels, uint8_t *texels, size_t size)
{
    size_t per_texel = (size_t)band->rows.per_texel, filled = offset_in_texels(band, band->end);
    for (size_t byte = band->first; byte < band->end;) {
        Piece piece = piece_at(band, byte);
        if (is_padded(band))
            pad(pixels + piece.in_pixels, piece.size / per_texel, per_texel,
                texels + piece.in_texels);
        else
            memcpy(texels + piece.in_texels, pixels + piece.in_pixels, piece.size);
        byte += piece.size;
    }
    memset(texels + filled, 0, size - filled);
}

static void empty_band(const Band *band, const uint8_t *texels, uint8_t *pixels)
{
    size_t per_texel = (size_t)band->rows.per_texel;
    for (size_t byte = band->first; byte < band->end;) {
        Piece piece = piece_at(band, byte);
        if (is_padded(band))
            unpad(texels + piece.in_texels, piece.size / per_texel, per_texel,
                  pixels + piece.in_pixels);
        else
            memcpy(pixels + piece.in_pixels, texels + piece.in_texels, piece.size);
        byte += piece.size;
    }
}

void fk_extract_pixels(PixelRows rows, const uint8_t *texels, int channels, uint8_t *pixels)
{
    empty_band(&(Band){rows, (size_t)channels, 0, rows.count * rows.size}, texels, pixels);
}

/* Transfers ---------------------------------------------------------------------------------- */

/* A texture's rows: first those that go straight to or from the pixels, and then bands. */
typedef struct Route {
    int direct, pitch, band_rows;
    size_t row_bytes; /* of a band */
    uint8_t *texels;  /* likewise; NULL if all rows are direct */
} Route;

static bool find_route(Gpu *gpu, const Texture *texture, PixelRows rows, int channels,
                       DriverFeature pitches, Route *route, fk_error *error)
{
    size_t row_bytes = (size_t)texture->width * (size_t)channels;
    bool has_gaps = rows.stride != rows.size;
    bool has_pitch = has_gaps && row_bytes == rows.size && rows.stride % (size_t)channels == 0 &&
                     rows.stride <= INT32_MAX && fk_driver_has(&gpu->driver, pitches);
    *route = (Route){.row_bytes = row_bytes};
    if (channels == rows.per_texel && (!has_gaps || has_pitch)) {
        route->direct = (int)(rows.count * rows.size / row_bytes);
        route->pitch = has_pitch ? (int)(rows.stride / (size_t)channels) : 0;
    }
    size_t left = (size_t)(texture->height - route->direct);
    route->band_rows =
        (int)(gpu->driver.traits->is_software ? least(left, CACHED_BYTES / row_bytes + 1) : left);
    if (!left)
        return true;
    route->texels = fk_allocate(&gpu->allocator, (size_t)route->band_rows * row_bytes);
    if (!route->texels)
        fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    return route->texels != NULL;
}

static Rows rows_from(const Route *route, const Texture *texture, int first)
{
    int left = texture->height - first;
    return (Rows){first, left < route->band_rows ? left : route->band_rows};
}

static Band band_in(const Texture *texture, Rows part, PixelRows rows, int channels)
{
    size_t width = (size_t)texture->width;
    return band_of(rows, channels, (size_t)part.first * width, (size_t)part.count * width);
}

bool fk_upload_pixels(Gpu *gpu, Texture *texture, PixelRows rows, const uint8_t *pixels,
                      fk_error *error)
{
    int channels = texture->channels ? texture->channels : 4;
    Route route;
    bool is_done = find_route(gpu, texture, rows, channels, HAS_UNPACK_SUBIMAGE, &route, error) &&
                   (!route.direct || fk_texture_upload_bytes(gpu, texture, (Rows){0, route.direct},
                                                             route.pitch, pixels, error));
    for (int first = route.direct; is_done && route.texels && first < texture->height;
         first += route.band_rows) {
        Rows part = rows_from(&route, texture, first);
        Band band = band_in(texture, part, rows, channels);
        fill_band(&band, pixels, route.texels, (size_t)part.count * route.row_bytes);
        is_done = fk_texture_upload_bytes(gpu, texture, part, 0, route.texels, error);
    }
    fk_release(&gpu->allocator, route.texels);
    return is_done;
}

bool fk_read_pixels(Gpu *gpu, Texture *texture, PixelRows rows, uint8_t *pixels, fk_error *error)
{
    int channels = fk_texture_bind_for_bytes(gpu, texture, error);
    Route route = {0};
    bool is_done = channels &&
                   find_route(gpu, texture, rows, channels, HAS_PACK_SUBIMAGE, &route, error) &&
                   (!route.direct || fk_texture_read_bytes(gpu, texture, (Rows){0, route.direct},
                                                           channels, route.pitch, pixels, error));
    for (int first = route.direct; is_done && route.texels && first < texture->height;
         first += route.band_rows) {
        Rows part = rows_from(&route, texture, first);
        Band band = band_in(texture, part, rows, channels);
        is_done = fk_texture_read_bytes(gpu, texture, part, channels, 0, route.texels, error);
        if (is_done)
            empty_band(&band, route.texels, pixels);
    }
    fk_release(&gpu->allocator, route.texels);
    return is_done;
}
