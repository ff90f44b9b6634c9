/* Reading JPEG files, through libjpeg. Of most damage it only warns, and then makes up the pixels
 * that it lacks, so its warnings are errors here. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

#include "picture.h"

/* A file of a few bytes may claim any size, and each scan takes time in proportion to that. */
enum { MAX_PIXELS = 1 << 28, MAX_SCANS = 500 };

enum { EXIF_MARKER = JPEG_APP0 + 1, LONGEST_MARKER = 0xFFFF };

/* All that libjpeg's callbacks need, and all that is released after they jump out. */
typedef struct Decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    Picture picture;
    const char *path;
    fk_error *error;
} Decoder;

bool is_jpeg(const Bytes *file)
{
    static const char signature[] = "\xFF\xD8\xFF";
    size_t size = file->size < strlen(signature) ? file->size : strlen(signature);
    return size > 1 && memcmp(file->data, signature, size) == 0;
}

static _Noreturn void fail(Decoder *decoder, const char *cause)
{
    fk_error_set(decoder->error, FK_ERROR_FILE, "cannot read %s: %s", decoder->path, cause);
    longjmp(decoder->escape, 1);
}

static void on_error(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    fail(jpeg->client_data,
         jpeg->err->msg_code == JWRN_JPEG_EOF ? "the file is truncated" : message);
}

/* Other bytes left over after a scan mean that it was misread. */
static bool has_skipped_only_zeros(const Decoder *decoder)
{
    const JOCTET *marker = decoder->jpeg.src->next_input_byte;
    for (int skipped = decoder->errors.msg_parm.i[0]; skipped; skipped--)
        if (marker[-skipped])
            return false;
    return true;
}

/* Some cameras fill in fields wrongly that have no bearing on the pixels, or pad their frames. */
static bool is_harmless(const Decoder *decoder)
{
    int code = decoder->errors.msg_code;
    if (code == JWRN_EXTRANEOUS_DATA)
        return decoder->jpeg.input_scan_number == 0 || has_skipped_only_zeros(decoder);
    return code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL;
}

/* Levels from 0 up are traces. */
static void on_message(j_common_ptr jpeg, int level)
{
    if (level < 0 && !is_harmless(jpeg->client_data))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    Decoder *decoder = jpeg->client_data;
    if (decoder->jpeg.input_scan_number > MAX_SCANS)
        fail(decoder, "it has more scans than any photograph needs");
}

static Orientation find_orientation(jpeg_saved_marker_ptr marker)
{
    static const char label[] = "Exif\0";
    for (; marker; marker = marker->next)
        if (marker->data_length >= sizeof label && memcmp(marker->data, label, sizeof label) == 0)
            return exif_orientation(marker->data + sizeof label,
                                    marker->data_length - sizeof label);
    return (Orientation){0};
}

static bool check_header(Decoder *decoder)
{
    const struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    if (jpeg->out_color_space == JCS_CMYK)
        fail(decoder, "it is a CMYK JPEG, whose colours depend on the inks; convert it to RGB");
    if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_RGB)
        fail(decoder, "it is a JPEG that is neither grey nor in colour");
    return (uint64_t)jpeg->image_width * jpeg->image_height <= MAX_PIXELS ||
           fk_error_set(decoder->error, FK_ERROR_LIMIT,
                        "cannot read %s: its %u by %u pixels are more than the limit of %d",
                        decoder->path, jpeg->image_width, jpeg->image_height, MAX_PIXELS);
}

/* A progressive file that was cut between two scans decodes without complaint, to a blur. */
static void check_scans(Decoder *decoder)
{
    const struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    for (int component = 0; jpeg->coef_bits && component < jpeg->num_components; component++)
        for (int i = 0; i < DCTSIZE2; i++)
            if (jpeg->coef_bits[component][i] != 0)
                fail(decoder, "the file is truncated: it lacks some of its scans");
}

static bool read_picture(Decoder *decoder, const Bytes *file)
{
    j_decompress_ptr jpeg = &decoder->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &decoder->progress;
    jpeg_mem_src(jpeg, (const unsigned char *)file->data, file->size);
    jpeg_save_markers(jpeg, EXIF_MARKER, LONGEST_MARKER);
    jpeg_read_header(jpeg, TRUE);
    if (!check_header(decoder))
        return false;

    jpeg_start_decompress(jpeg);
    check_scans(decoder);
    Picture *picture = &decoder->picture;
    *picture = (Picture){.height = (int)jpeg->output_height,
                         .width = (int)jpeg->output_width,
                         .channels = jpeg->output_components,
                         .depth = 8,
                         .orientation = find_orientation(jpeg->marker_list)};
    picture->levels = calloc(jpeg->output_height, picture_row_bytes(picture));
    if (!picture->levels)
        fail(decoder, "out of memory");
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = picture->levels + jpeg->output_scanline * picture_row_bytes(picture);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    return jpeg_finish_decompress(jpeg);
}

static bool try_reading(Decoder *decoder, const Bytes *file)
{
    if (setjmp(decoder->escape))
        return false;
    return read_picture(decoder, file);
}

bool jpeg_decode(HostTensor *tensor, const Bytes *file, const char *path, fk_error *error)
{
    Decoder decoder = {.progress.progress_monitor = on_progress, .path = path, .error = error};
    decoder.jpeg.client_data = &decoder;
    decoder.jpeg.err = jpeg_std_error(&decoder.errors);
    decoder.errors.error_exit = on_error;
    decoder.errors.emit_message = on_message;
    bool ok = try_reading(&decoder, file);
    jpeg_destroy_decompress(&decoder.jpeg);
    ok = ok && picture_to_tensor(&decoder.picture, tensor, error);
    free(decoder.picture.levels);
    return ok;
}
