#include "embed/python.h"

#include "base/limits.h"
#include "base/text.h"

typedef struct PythonReader {
    Job *job;
    Names *names;
    const char *at, *end;
    int depth;
} PythonReader;

#define MALFORMED(parser, at, ...) fk_fail((parser)->job, FK_ERROR_SYNTAX, at, __VA_ARGS__)

/* NUL beyond the block's end. */
static char peek(const PythonReader *parser, size_t ahead)
{
    return (char)(ahead < (size_t)(parser->end - parser->at) ? parser->at[ahead] : '\0');
}

/* Skips white space and comments, and returns the character after them. */
static char next_mark(PythonReader *parser)
{
    for (bool in_comment = false;; parser->at++) {
        char c = peek(parser, 0);
        in_comment = c == '#' || (in_comment && c && c != '\n');
        if (!in_comment && !is_space(c) && !(c == '\\' && peek(parser, 1) == '\n'))
            return c;
    }
}

static bool accept(PythonReader *parser, char mark)
{
    bool found = next_mark(parser) == mark;
    parser->at += found;
    return found;
}

static PythonValue *new_value(const PythonReader *parser, PythonKind kind)
{
    PythonValue *value = NEW(parser->job, PythonValue);
    *value = (PythonValue){.kind = kind, .at = parser->at};
    return value;
}

/* Strings ------------------------------------------------------------------------------------- */

static void put_code_point(PythonReader *parser, Text *text, uint32_t point, Location at)
{
    if (point == 0 || point > 0x10FFFF || (point >= 0xD800 && point <= 0xDFFF))
        MALFORMED(parser, at, "this escape is no character that a shader can hold");
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int trailing = (point > 0x7F) + (point > 0x7FF) + (point > 0xFFFF);
    fk_put_char(text, (char)(leads[trailing] | point >> 6 * trailing));
    while (trailing--)
        fk_put_char(text, (char)(0x80 | (point >> 6 * trailing & 0x3F)));
}

static uint32_t take_hex(PythonReader *parser, int digits, Location escape)
{
    uint32_t value = 0;
    for (int i = 0; i < digits; i++, parser->at++) {
        char c = peek(parser, 0);
        if (!is_one_of(c, "0123456789abcdefABCDEF"))
            MALFORMED(parser, escape, "this escape needs %d hexadecimal digits", digits);
        value = value * 16 + (uint32_t)(is_digit(c) ? c - '0' : (c | ('a' - 'A')) - 'a' + 10);
    }
    return value;
}

static uint32_t take_octal(PythonReader *parser)
{
    uint32_t value = 0;
    for (int i = 0; i < 3 && is_one_of(peek(parser, 0), "01234567"); i++)
        value = value * 8 + (uint32_t)(*parser->at++ - '0');
    return value;
}

static void take_escape(PythonReader *parser, Text *text)
{
    static const char letters[] = "\\'\"abfnrtv", meanings[] = "\\'\"\a\b\f\n\r\t\v";
    Location at = parser->at++;
    char c = peek(parser, 0);
    if (c == '\n') {
        parser->at++;
    } else if (is_one_of(c, letters)) {
        parser->at++;
        fk_put_char(text, meanings[strchr(letters, c) - letters]);
    } else if (is_one_of(c, "xuU")) {
        parser->at++;
        put_code_point(parser, text, take_hex(parser, c == 'x' ? 2 : c == 'u' ? 4 : 8, at), at);
    } else if (is_one_of(c, "01234567")) {
        put_code_point(parser, text, take_octal(parser), at);
    } else if (c == 'N') {
        MALFORMED(parser, at, "characters cannot be given by name; write \\uXXXX");
    } else {
        fk_put_char(text, '\\');
    }
}

static bool at_quotes(const PythonReader *parser, char quote, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (peek(parser, i) != quote)
            return false;
    return true;
}

static bool at_string(PythonReader *parser)
{
    size_t prefix = is_one_of(next_mark(parser), "rRuU");
    return is_one_of(peek(parser, prefix), "'\"");
}

static void take_string(PythonReader *parser, Text *text)
{
    Location start = parser->at;
    bool raw = is_one_of(*start, "rR");
    parser->at += is_word_character(*start);
    char quote = *parser->at;
    size_t quotes = at_quotes(parser, quote, 3) ? 3 : 1;
    for (parser->at += quotes; !at_quotes(parser, quote, quotes);) {
        char c = peek(parser, 0);
        if (!c || (c == '\n' && quotes == 1))
            MALFORMED(parser, start, "this string is not closed");
        if (c == '\\' && !raw) {
            take_escape(parser, text);
        } else {
            size_t size = c == '\\' && peek(parser, 1) ? 2 : 1;
            fk_put_bytes(text, parser->at, size);
            parser->at += size;
        }
    }
    parser->at += quotes;
}

static PythonValue *parse_strings(PythonReader *parser)
{
    PythonValue *value = new_value(parser, PYTHON_STRING);
    Text text = {.job = parser->job};
    while (at_string(parser))
        take_string(parser, &text);
    value->text = fk_text_string(&text);
    return value;
}

/* Constants ----------------------------------------------------------------------------------- */

/* A name, or all that may belong to a number. */
static Span take_word(PythonReader *parser)
{
    const char *start = parser->at;
    for (char c, last = '\0'; (c = peek(parser, 0)); last = c, parser->at++)
        if (!is_word_character(c) && c != '.' && !(is_one_of(c, "+-") && is_one_of(last, "eE")))
            break;
    return (Span){start, parser->at};
}

static PythonValue *parse_constant(PythonReader *parser)
{
    PythonValue *value = new_value(parser, PYTHON_CONSTANT);
    bool negative = accept(parser, '-');
    bool is_signed = negative || accept(parser, '+');
    char first = next_mark(parser);
    Span word = take_word(parser);
    if (is_signed || is_digit(first) || first == '.') {
        value->text = fk_python_number(parser->job, word, negative);
        return value;
    }
    const char *name = fk_job_copy(parser->job, word.start, span_size(word));
    if (!*name)
        MALFORMED(parser, value->at, "expected a string, a number, a list or a dictionary");
    if (strcmp(name, "True") != 0 && strcmp(name, "False") != 0 && strcmp(name, "None") != 0)
        MALFORMED(parser, value->at, "'%.40s' is no literal; a string needs plain quotes", name);
    value->text = name;
    return value;
}

/* Lists and dictionaries ---------------------------------------------------------------------- */

static PythonValue *parse_value(PythonReader *parser);

static void parse_entry(PythonReader *parser, PythonValue *dictionary)
{
    const PythonValue *key = parse_value(parser);
    if (!key->text)
        MALFORMED(parser, key->at, "a key must be a string or a number");
    if (!accept(parser, ':'))
        MALFORMED(parser, parser->at, "expected ':' after the key");
    PythonValue *value = parse_value(parser);
    value->key = fk_name(parser->names, key->text);
    for (size_t i = 0; i < dictionary->items.count; i++) {
        if (dictionary->items.items[i]->key == value->key) {
            dictionary->items.items[i] = value;
            return;
        }
    }
    PUSH(parser->job, dictionary->items, value);
}

static PythonValue *parse_brackets(PythonReader *parser, PythonKind kind, char closing)
{
    PythonValue *value = new_value(parser, kind);
    if (++parser->depth > MAX_NESTING)
        fk_fail(parser->job, FK_ERROR_LIMIT, value->at, "brackets nest more than %d deep",
                MAX_NESTING);
    bool expects_item = true;
    for (parser->at++; !accept(parser, closing); expects_item = accept(parser, ',')) {
        if (!next_mark(parser))
            MALFORMED(parser, value->at, "this '%c' is not closed", *value->at);
        if (!expects_item)
            MALFORMED(parser, parser->at, "expected ',' or '%c'", closing);
        if (kind == PYTHON_DICTIONARY)
            parse_entry(parser, value);
        else
            PUSH(parser->job, value->items, parse_value(parser));
    }
    parser->depth--;
    bool only_groups = kind == PYTHON_TUPLE && value->items.count == 1 && !expects_item;
    return only_groups ? value->items.items[0] : value;
}

static PythonValue *parse_value(PythonReader *parser)
{
    switch (next_mark(parser)) {
    case '[': return parse_brackets(parser, PYTHON_LIST, ']');
    case '(': return parse_brackets(parser, PYTHON_TUPLE, ')');
    case '{': return parse_brackets(parser, PYTHON_DICTIONARY, '}');
    default: return at_string(parser) ? parse_strings(parser) : parse_constant(parser);
    }
}

const PythonValue *fk_python_parse(Names *names, Span block)
{
    PythonReader parser = {.job = names->job, .names = names, .at = block.start, .end = block.end};
    const PythonValue *value = parse_value(&parser);
    if (next_mark(&parser))
        MALFORMED(&parser, parser.at, "expected the end of the block");
    return value;
}

const PythonValue *fk_python_get(const PythonValue *dictionary, const char *key)
{
    for (size_t i = 0; dictionary && i < dictionary->items.count; i++)
        if (strcmp(dictionary->items.items[i]->key->text, key) == 0)
            return dictionary->items.items[i];
    return NULL;
}

static void put_numbers(Text *text, const PythonValue *value)
{
    if (value->kind == PYTHON_STRING || value->kind == PYTHON_DICTIONARY)
        fk_fail(text->job, FK_ERROR_SYNTAX, value->at,
                "a value must be a string, a number or a list of numbers");
    if (value->text) {
        fk_put(text, value->text);
        return;
    }
    fk_put(text, value->kind == PYTHON_LIST ? "[" : "(");
    for (size_t i = 0; i < value->items.count; i++) {
        fk_put(text, i ? ", " : "");
        put_numbers(text, value->items.items[i]);
    }
    fk_put(text, value->kind == PYTHON_LIST ? "]" : value->items.count == 1 ? ",)" : ")");
}

const char *fk_python_print(Job *job, const PythonValue *value)
{
    if (value->text)
        return value->text;
    Text text = {.job = job};
    put_numbers(&text, value);
    return fk_text_string(&text);
}
