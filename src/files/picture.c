/* PNG files, through libpng. Samples are taken as they are, with no gamma or colour conversion,
 * which is why libpng's simplified interface does not serve. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <png.h>

#include "formats.h"
#include "layout/layout.h"

enum { MAX_CHANNELS = 4, BEST_DEFLATE_RATIO = 1032 };

/* All that libpng's callbacks need, and all that is released after it jumps out. */
typedef struct Codec {
    png_structp png;
    png_infop info;
    const Bytes *input;
    size_t input_used;
    Bytes *output;
    png_bytep samples;
    const char *action, *path;
    fk_error *error;
} Codec;

static void on_error(png_structp png, png_const_charp message)
{
    const Codec *codec = png_get_error_ptr(png);
    fk_error_set(codec->error, FK_ERROR_FILE, "cannot %s %s: %s", codec->action, codec->path,
                 message);
    png_longjmp(png, 1);
}

/* Warnings are about chunks that we do not use, such as colour profiles. */
static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static bool has_started(Codec *codec)
{
    codec->info = png_create_info_struct(codec->png);
    if (!codec->info)
        return fk_error_set(codec->error, FK_ERROR_MEMORY, "out of memory for %s", codec->path);
    png_set_user_limits(codec->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    return true;
}

static void allocate_samples(Codec *codec, size_t rows, size_t row_bytes)
{
    codec->samples = calloc(rows, row_bytes);
    if (!codec->samples)
        png_error(codec->png, "out of memory");
}

/* Reading ------------------------------------------------------------------------------------- */

bool is_picture(const Bytes *file)
{
    return png_sig_cmp((png_const_bytep)file->data, 0, file->size) == 0;
}

static void on_read(png_structp png, png_bytep bytes, size_t size)
{
    Codec *codec = png_get_io_ptr(png);
    if (size > codec->input->size - codec->input_used)
        png_error(png, "the file is truncated");
    memcpy(bytes, codec->input->data + codec->input_used, size);
    codec->input_used += size;
}

/* As the picture is once its palette and its transparent colour are expanded. */
static int count_channels(const Codec *codec)
{
    int type = png_get_color_type(codec->png, codec->info);
    bool has_alpha =
        type & PNG_COLOR_MASK_ALPHA || png_get_valid(codec->png, codec->info, PNG_INFO_tRNS);
    return (type & PNG_COLOR_MASK_COLOR ? 3 : 1) + has_alpha;
}

static void check_claimed_size(const Codec *codec, fk_shape shape)
{
    uint64_t row_bytes = png_get_rowbytes(codec->png, codec->info);
    uint64_t most = (uint64_t)codec->input->size * BEST_DEFLATE_RATIO;
    if ((uint64_t)shape.dims[0] > most / row_bytes)
        png_error(codec->png, "the file is truncated, or claims more pixels than it can hold");
    if (count_elements(shape) == SIZE_MAX)
        png_error(codec->png, "it claims more pixels than a tensor can hold");
}

static bool read_pixels(Codec *codec, HostTensor *tensor)
{
    png_structp png = codec->png;
    png_infop info = codec->info;
    png_set_read_fn(png, codec, on_read);
    /* By default a damaged tRNS chunk is dropped, and with it a channel. */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    /* Texts and profiles are skipped, whatever size they claim, and not unpacked. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    size_t height = png_get_image_height(png, info);
    int width = (int)png_get_image_width(png, info);
    check_claimed_size(codec, FK_SHAPE((int)height, width, count_channels(codec)));

    png_set_expand(png); /* palettes, fewer than 8 bits, and transparent colours */
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_bytes = png_get_rowbytes(png, info);
    allocate_samples(codec, height, row_bytes);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, codec->samples + y * row_bytes, NULL);
    png_read_end(png, NULL);

    fk_shape shape = FK_SHAPE((int)height, width, png_get_channels(png, info));
    if (!host_tensor_create(tensor, shape, FK_FLOAT32, codec->error))
        return false;
    bool wide = png_get_bit_depth(png, info) == 16;
    for (size_t i = 0; i < tensor->count; i++)
        tensor->floats[i] = wide ? (float)png_get_uint_16(codec->samples + 2 * i) / 65535.0F
                                 : (float)codec->samples[i] / 255.0F;
    return true;
}

static bool try_reading(Codec *codec, HostTensor *tensor)
{
    if (setjmp(png_jmpbuf(codec->png)))
        return false;
    return read_pixels(codec, tensor);
}

bool picture_decode(HostTensor *tensor, const Bytes *file, const char *path, fk_error *error)
{
    Codec codec = {.input = file, .action = "read", .path = path, .error = error};
    codec.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &codec, on_error, on_warning);
    bool ok = has_started(&codec) && try_reading(&codec, tensor);
    png_destroy_read_struct(&codec.png, &codec.info, NULL);
    free(codec.samples);
    return ok;
}

/* Writing ------------------------------------------------------------------------------------- */

bool picture_check_shape(fk_shape shape, const char *path, fk_error *error)
{
    bool has_pixels = shape.rank == 2 || (shape.rank == 3 && shape.dims[2] <= MAX_CHANNELS);
    if (has_pixels && count_elements(shape) > 0)
        return true;
    return fk_error_set(error, FK_ERROR_SHAPE,
                        "cannot write %s: a picture is [H, W] or [H, W, 1 to 4] and not empty, "
                        "but the tensor is %s",
                        path, fk_shape_text(shape).text);
}

static void on_write(png_structp png, png_bytep bytes, size_t size)
{
    const Codec *codec = png_get_io_ptr(png);
    char *space = bytes_extend(codec->output, size);
    if (!space)
        png_error(png, "out of memory");
    memcpy(space, bytes, size);
}

static void on_flush(png_structp png)
{
    (void)png;
}

static png_byte to_sample(const HostTensor *tensor, size_t offset)
{
    double value =
        tensor->dtype == FK_INT32 ? (double)tensor->ints[offset] : (double)tensor->floats[offset];
    return value > 0 ? (png_byte)lround(fmin(value, 1) * 255) : 0; /* NaN is black. */
}

static void write_pixels(Codec *codec, const HostTensor *tensor)
{
    static const int colour_types[MAX_CHANNELS] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                                   PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    png_uint_32 height = (png_uint_32)tensor->dims[0];
    int channels = tensor->rank == 3 ? tensor->dims[2] : 1;
    png_set_write_fn(codec->png, codec, on_write, on_flush);
    png_set_IHDR(codec->png, codec->info, (png_uint_32)tensor->dims[1], height, 8,
                 colour_types[channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(codec->png, codec->info);

    size_t row_size = tensor->count / height;
    allocate_samples(codec, 1, row_size);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < row_size; x++)
            codec->samples[x] = to_sample(tensor, y * row_size + x);
        png_write_row(codec->png, codec->samples);
    }
    png_write_end(codec->png, NULL);
}

static bool try_writing(Codec *codec, const HostTensor *tensor)
{
    if (setjmp(png_jmpbuf(codec->png)))
        return false;
    write_pixels(codec, tensor);
    return true;
}

bool picture_encode(const HostTensor *tensor, Bytes *file, const char *path, fk_error *error)
{
    Codec codec = {.output = file, .action = "write", .path = path, .error = error};
    codec.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &codec, on_error, on_warning);
    bool ok = has_started(&codec) && try_writing(&codec, tensor);
    png_destroy_write_struct(&codec.png, &codec.info);
    free(codec.samples);
    return ok;
}
