/* PNG files, through libpng. Samples are taken as they are, with no gamma or colour conversion,
 * which is why libpng's simplified interface does not serve. */
#include <stdlib.h>
#include <string.h>

#include <png.h>

#include "picture.h"

enum { BEST_DEFLATE_RATIO = 1032 };

static const png_byte EXIF_CHUNK[] = "eXIf";

/* All that libpng's callbacks need, and all that is released after it jumps out. */
typedef struct PngStream {
    png_structp png;
    png_infop info;
    const Bytes *input;
    size_t input_used;
    Bytes *output;
    Picture picture;
    const char *action, *path;
    fk_error *error;
} PngStream;

static void on_error(png_structp png, png_const_charp message)
{
    const PngStream *codec = png_get_error_ptr(png);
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

static bool attempt(PngStream *codec, void (*work)(PngStream *))
{
    codec->info = png_create_info_struct(codec->png);
    if (!codec->info)
        return fk_error_set(codec->error, FK_ERROR_MEMORY, "out of memory for %s", codec->path);
    png_set_user_limits(codec->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    if (setjmp(png_jmpbuf(codec->png)))
        return false;
    work(codec);
    return true;
}

/* Reading ------------------------------------------------------------------------------------- */

bool is_png(const Bytes *file)
{
    return png_sig_cmp((png_const_bytep)file->data, 0, file->size) == 0;
}

static void on_read(png_structp png, png_bytep bytes, size_t size)
{
    PngStream *codec = png_get_io_ptr(png);
    if (size > codec->input->size - codec->input_used)
        png_error(png, "the file is truncated");
    memcpy(bytes, codec->input->data + codec->input_used, size);
    codec->input_used += size;
}

/* As the picture is once its palette and its transparent colour are expanded. */
static int count_channels(const PngStream *codec)
{
    int type = png_get_color_type(codec->png, codec->info);
    bool has_alpha =
        type & PNG_COLOR_MASK_ALPHA || png_get_valid(codec->png, codec->info, PNG_INFO_tRNS);
    return (type & PNG_COLOR_MASK_COLOR ? 3 : 1) + has_alpha;
}

static void check_claimed_size(const PngStream *codec, fk_shape shape)
{
    uint64_t row_bytes = png_get_rowbytes(codec->png, codec->info);
    uint64_t most = (uint64_t)codec->input->size * BEST_DEFLATE_RATIO;
    if ((uint64_t)shape.dims[0] > most / row_bytes)
        png_error(codec->png, "the file is truncated, or claims more pixels than it can hold");
    if (count_elements(shape) == SIZE_MAX)
        png_error(codec->png, "it claims more pixels than a tensor can hold");
}

static Orientation find_orientation(const PngStream *codec)
{
    png_unknown_chunkp kept;
    return png_get_unknown_chunks(codec->png, codec->info, &kept)
               ? exif_orientation(kept->data, kept->size)
               : (Orientation){0};
}

static void read_picture(PngStream *codec)
{
    png_structp png = codec->png;
    png_infop info = codec->info;
    png_set_read_fn(png, codec, on_read);
    /* By default a damaged tRNS chunk is dropped, and with it a channel. */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    /* Texts and profiles are skipped, whatever size they claim, and not unpacked. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, EXIF_CHUNK, 1);
    png_read_info(png, info);
    Picture *picture = &codec->picture;
    *picture = (Picture){.height = (int)png_get_image_height(png, info),
                         .width = (int)png_get_image_width(png, info),
                         .channels = count_channels(codec),
                         .depth = png_get_bit_depth(png, info) == 16 ? 16 : 8};
    check_claimed_size(codec, FK_SHAPE(picture->height, picture->width, picture->channels));

    png_set_expand(png); /* palettes, fewer than 8 bits, and transparent colours */
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    picture->channels = png_get_channels(png, info);
    picture->levels = calloc((size_t)picture->height, picture_row_bytes(picture));
    if (!picture->levels)
        png_error(png, "out of memory");
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < picture->height; y++)
            png_read_row(png, picture->levels + (size_t)y * picture_row_bytes(picture), NULL);
    png_read_end(png, info);
    picture->orientation = find_orientation(codec);
}

bool png_decode(HostTensor *tensor, const Bytes *file, const char *path, fk_error *error)
{
    PngStream codec = {.input = file, .action = "read", .path = path, .error = error};
    codec.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &codec, on_error, on_warning);
    bool ok = attempt(&codec, read_picture) && picture_to_tensor(&codec.picture, tensor, error);
    png_destroy_read_struct(&codec.png, &codec.info, NULL);
    free(codec.picture.levels);
    return ok;
}

/* Writing ------------------------------------------------------------------------------------- */

static void on_write(png_structp png, png_bytep bytes, size_t size)
{
    const PngStream *codec = png_get_io_ptr(png);
    char *space = bytes_extend(codec->output, size);
    if (!space)
        png_error(png, "out of memory");
    memcpy(space, bytes, size);
}

static void on_flush(png_structp png)
{
    (void)png;
}

static void write_picture(PngStream *codec)
{
    static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    const Picture *picture = &codec->picture;
    png_set_write_fn(codec->png, codec, on_write, on_flush);
    png_set_IHDR(codec->png, codec->info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 picture->depth, colour_types[picture->channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(codec->png, codec->info);
    for (int y = 0; y < picture->height; y++)
        png_write_row(codec->png, picture->levels + (size_t)y * picture_row_bytes(picture));
    png_write_end(codec->png, NULL);
}

bool png_encode(const TensorFile *file, Bytes *contents, fk_error *error)
{
    PngStream codec = {.output = contents, .action = "write", .path = file->path, .error = error};
    codec.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &codec, on_error, on_warning);
    bool ok = picture_from_tensor(&codec.picture, file, error) && attempt(&codec, write_picture);
    png_destroy_write_struct(&codec.png, &codec.info);
    free(codec.picture.levels);
    return ok;
}
