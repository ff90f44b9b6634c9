#include "file_names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "base/error.h"
#include "files.h"
#include "platform/file.h"
#include "platform/path.h"

enum { MAX_WIDTH = 255, MAX_DIGITS = 10 };

/* The length of the %d, %04d or %4d that `text` starts with, or 0. */
static size_t number_size(const char *text)
{
    size_t digits = *text == '%' ? strspn(text + 1, "0123456789") : 0;
    return *text == '%' && text[1 + digits] == 'd' ? digits + 2 : 0;
}

static bool has_number(const char *text)
{
    while (*text && !number_size(text))
        text++;
    return *text != '\0';
}

static bool take_number(FileName *name, const char *number, fk_error *error)
{
    int size = (int)number_size(number);
    long width = strtol(number + 1, NULL, 10);
    if (name->is_numbered)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "a name takes one frame number; write %%%% for a plain %%");
    /* printf would pad it with spaces and ffmpeg with zeros, and "my%20data.npy" means neither. */
    if (number[1] != 'd' && number[1] != '0')
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "write %%0%.*s for a frame number, or %%%% for a plain %%", size - 1,
                            number + 1);
    if (width > MAX_WIDTH)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "a frame number has at most %d digits",
                            MAX_WIDTH);
    name->is_numbered = true;
    name->number_at = (int)strlen(name->text);
    name->width = (int)width;
    return true;
}

bool parse_file_name(FileName *name, const char *text, bool may_be_numbered, fk_error *error)
{
    *name = (FileName){.text = allocate(strlen(text) + 1, 1)};
    bool is_pattern = may_be_numbered && has_number(text);
    for (char *end = name->text; *text;) {
        if (is_pattern && number_size(text)) {
            if (!take_number(name, text, error))
                return false;
            text += number_size(text);
        } else {
            *end++ = *text;
            text += is_pattern && strncmp(text, "%%", 2) == 0 ? 2 : 1;
        }
    }
    size_t longest = strlen(name->text) + (size_t)name->width + MAX_DIGITS;
    return longest < MAX_PATH_BYTES ||
           fk_error_set(error, FK_ERROR_ARGUMENT, "the name is too long");
}

FilePath file_name_path(const FileName *name, int frame)
{
    FilePath path;
    if (name->is_numbered)
        snprintf(path.text, sizeof path.text, "%.*s%0*d%s", name->number_at, name->text,
                 name->width, frame, name->text + name->number_at);
    else
        snprintf(path.text, sizeof path.text, "%s", name->text);
    return path;
}

/* Comparing the names first spares most frames a look at the disk. */
static bool is_frame(const FileName *name, int frame, const char *path)
{
    FilePath own = file_name_path(name, frame);
    return fk_is_same_file_name(fk_file_name(own.text), fk_file_name(path)) &&
           is_same_destination(own.text, path);
}

bool file_name_covers(const FileName *name, int frame_count, const char *path)
{
    if (!name->is_numbered)
        return is_same_destination(name->text, path);
    /* There may be billions of frames, so only the numbers that the path spells are tried. */
    for (const char *start = path; *start; start++) {
        long long frame = 0;
        for (const char *digit = start; isdigit((unsigned char)*digit); digit++) {
            frame = 10 * frame + (*digit - '0');
            if (frame >= frame_count)
                break;
            if (is_frame(name, (int)frame, path))
                return true;
        }
    }
    return false;
}
