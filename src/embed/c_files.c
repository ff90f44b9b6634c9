/* The C file and its header, for any compiler of C99 or C++11. */
#include "base/text.h"
#include "embed/outputs.h"
#include "embed/span.h"
#include "platform/path.h"

/* C99 promises no longer literal, not even one joined from pieces; MSVC's own limits are higher. */
enum { LONGEST_LITERAL = 4095, LINE_WIDTH = 92 };

/* In these texts, @ stands for the prefix. */
#define NOTICE "/* Made by fragkit embed. Do not edit. */\n"

static const char HEADER_START[] = NOTICE "#ifndef FRAGKIT_EMBEDDED_@H\n"
                                          "#define FRAGKIT_EMBEDDED_@H\n"
                                          "\n"
                                          "#include <stddef.h>\n"
                                          "\n"
                                          "#ifdef __cplusplus\n"
                                          "extern \"C\" {\n"
                                          "#endif\n"
                                          "\n";

static const char HEADER_END[] =
    "\n"
    "struct @entry {\n"
    "    const char *name;\n"
    "    const char *source;\n"
    "    size_t size; /* without the final NUL */\n"
    "};\n"
    "\n"
    "/* Sorted by name. An entry with a NULL name follows the last. */\n"
    "extern const struct @entry @entries[];\n"
    "extern const size_t @entry_count;\n"
    "\n"
    "/* NULL if no shader has this name. */\n"
    "const struct @entry *@find_entry(const char *name);\n"
    "\n"
    "#ifdef __cplusplus\n"
    "}\n"
    "#endif\n"
    "\n"
    "#endif\n";

static const char SOURCE_END[] =
    "    {NULL, NULL, 0},\n"
    "};\n"
    "\n"
    "const size_t @entry_count = sizeof @entries / sizeof *@entries - 1;\n"
    "\n"
    "const struct @entry *@find_entry(const char *name)\n"
    "{\n"
    "    size_t low = 0, high = name ? @entry_count : 0;\n"
    "    while (low < high) {\n"
    "        size_t middle = low + (high - low) / 2;\n"
    "        int order = strcmp(name, @entries[middle].name);\n"
    "        if (order == 0)\n"
    "            return &@entries[middle];\n"
    "        if (order < 0)\n"
    "            high = middle;\n"
    "        else\n"
    "            low = middle + 1;\n"
    "    }\n"
    "    return NULL;\n"
    "}\n";

/* A constant's name has an underscore, and so can be only these of the words of C, C++ and
 * <stddef.h>. */
static const char RESERVED_WORDS[] =
    " and_eq char8_t char16_t char32_t co_await co_return co_yield const_cast dynamic_cast"
    " max_align_t not_eq nullptr_t or_eq ptrdiff_t reinterpret_cast size_t static_assert"
    " static_cast thread_local typeof_unqual wchar_t xor_eq ";

static const char TABLE_WORDS[] = " entries entry_count find_entry ";

typedef struct CFiles {
    Text text;
    const Embedding *embedding;
    const EmbedDesc *desc;
    const char *prefix; /* with its underscore */
} CFiles;

static void check_name(const CFiles *writer, const EmbeddedShader *shader)
{
    Job *job = writer->text.job;
    if (strstr(TABLE_WORDS, fk_format_string(job, " %s ", shader->name)))
        fk_fail(job, FK_ERROR_LINK, shader->named_at,
                "the name %s%s belongs to the table of shaders; rename this shader", writer->prefix,
                shader->name);
    if (strstr(RESERVED_WORDS, fk_format_string(job, " %s%s ", writer->prefix, shader->name)))
        fk_fail(job, FK_ERROR_LINK, shader->named_at,
                "the name %s%s is reserved in C or C++; choose another prefix", writer->prefix,
                shader->name);
}

static void put_prefixed(CFiles *writer, const char *text)
{
    for (; *text; text++) {
        if (*text == '@')
            fk_put(&writer->text, writer->prefix);
        else
            fk_put_char(&writer->text, *text);
    }
}

/* Always three digits, so that a digit after it is no part of it. */
static void put_octal(Text *text, unsigned char byte)
{
    fk_putf(text, "\\%d%d%d", byte >> 6, byte >> 3 & 7, byte & 7);
}

/* A question mark after another is escaped, since the two may start a trigraph. */
static void put_escaped(Text *text, char c, char before)
{
    static const char specials[] = "\n\r\t\"\\", letters[] = "nrt\"\\";
    if (is_one_of(c, specials))
        fk_putf(text, "\\%c", letters[strchr(specials, c) - specials]);
    else if (c == '?' && before == '?')
        fk_put(text, "\\?");
    else if (c < ' ' || c > '~')
        put_octal(text, (unsigned char)c);
    else
        fk_put_char(text, c);
}

static void put_literal(Text *text, const char *bytes)
{
    do {
        fk_put(text, "\n    \"");
        size_t limit = text->size + LINE_WIDTH;
        for (char last = '\0'; *bytes && last != '\n' && text->size < limit; last = *bytes++)
            put_escaped(text, *bytes, last);
        fk_put(text, "\"");
    } while (*bytes);
}

/* A number above 127 may not fit a char, which C++ refuses. */
static void put_array(Text *text, const char *bytes)
{
    fk_put(text, " {");
    for (size_t limit = 0; *bytes; bytes++) {
        if (text->size >= limit) {
            fk_put(text, "\n    ");
            limit = text->size + LINE_WIDTH;
        }
        if ((unsigned char)*bytes > 127) {
            fk_put(text, "'");
            put_octal(text, (unsigned char)*bytes);
            fk_put(text, "',");
        } else {
            fk_putf(text, "%d,", *bytes);
        }
    }
    fk_put(text, "0}");
}

static void put_declaration(CFiles *writer, const char *name, const char *text)
{
    (void)text;
    fk_putf(&writer->text, "extern const char %s%s[];\n", writer->prefix, name);
}

static void put_definition(CFiles *writer, const char *name, const char *text)
{
    fk_putf(&writer->text, "const char %s%s[] =", writer->prefix, name);
    (strlen(text) < LONGEST_LITERAL ? put_literal : put_array)(&writer->text, text);
    fk_put(&writer->text, ";\n");
}

static void put_entry(CFiles *writer, const char *name, const char *text)
{
    fk_putf(&writer->text, "    {\"%s\", %s%s, %d},\n", name, writer->prefix, name,
            (int)strlen(text));
}

/* Writes something for each shader, under the guards that apply to it. */
static void put_each(CFiles *writer, void (*put)(CFiles *, const char *name, const char *text))
{
    for (size_t i = 0; i < writer->embedding->shaders.count; i++) {
        const EmbeddedShader *shader = &writer->embedding->shaders.items[i];
        int depth = 0;
        for (size_t k = 0; k < writer->desc->guard_count; k++) {
            const EmbedGuard *guard = &writer->desc->guards[k];
            if (ends_with(shader->name, guard->suffix)) {
                fk_putf(&writer->text, "#if %s\n", guard->condition);
                depth++;
            }
        }
        put(writer, shader->name, shader->text);
        while (depth-- > 0)
            fk_put(&writer->text, "#endif\n");
    }
}

static const char *write_header(CFiles writer)
{
    put_prefixed(&writer, HEADER_START);
    put_each(&writer, put_declaration);
    put_prefixed(&writer, HEADER_END);
    return fk_text_string(&writer.text);
}

static const char *write_source(CFiles writer)
{
    fk_putf(&writer.text, NOTICE "#include \"%s\"\n\n#include <string.h>\n\n",
            fk_file_name(writer.desc->header_path));
    put_each(&writer, put_definition);
    put_prefixed(&writer, "\nconst struct @entry @entries[] = {\n");
    put_each(&writer, put_entry);
    put_prefixed(&writer, SOURCE_END);
    return fk_text_string(&writer.text);
}

void fk_write_c_files(Embedding *embedding, const EmbedDesc *desc)
{
    Job *job = &embedding->job;
    CFiles writer = {
        .text.job = job,
        .embedding = embedding,
        .desc = desc,
        .prefix =
            fk_format_string(job, "%s%s", desc->prefix, ends_with(desc->prefix, "_") ? "" : "_"),
    };
    for (size_t i = 0; i < embedding->shaders.count; i++)
        check_name(&writer, &embedding->shaders.items[i]);
    embedding->header = write_header(writer);
    embedding->source = write_source(writer);
}
