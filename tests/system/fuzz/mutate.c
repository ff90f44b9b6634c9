/* Changing bytes at random nearly always ends in a syntax error. So half of the mutations work on
 * lines, words and bracketed groups, which often leaves a valid kernel for the passes to work on.
 */
#include <string.h>

#include "generate.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

enum { MAX_PIECE = 512, MAX_KEPT_SIZE = 4096, KEPT_COUNT = 512 };

typedef struct Input {
    char *text;
    size_t size, max_size;
    uint64_t random;
} Input;

typedef struct Piece {
    size_t start, size;
} Piece;

static size_t below(Input *input, size_t count)
{
    input->random = input->random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(input->random >> 33) % count;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_in_word(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_in_operator(char c)
{
    return c && strchr("+-*/%<>=!&|^", c);
}

static bool is_in_line(char c)
{
    return c != '\n';
}

/* The first run of such characters from a random place on; it may be empty. */
static Piece pick_run(Input *input, bool (*belongs)(char))
{
    size_t end = below(input, input->size);
    while (end < input->size && !belongs(input->text[end]))
        end++;
    size_t start = end;
    while (start > 0 && belongs(input->text[start - 1]))
        start--;
    while (end < input->size && belongs(input->text[end]))
        end++;
    return (Piece){start, end - start};
}

/* Likewise a pair of brackets, with what is between them. */
static Piece pick_group(Input *input, char open, char close)
{
    size_t start = below(input, input->size);
    while (start < input->size && input->text[start] != open)
        start++;
    size_t end = start;
    for (int depth = 0; end < input->size && (end == start || depth > 0); end++)
        depth += (input->text[end] == open) - (input->text[end] == close);
    return (Piece){start, end - start};
}

static void replace(Input *input, Piece old, const char *text, size_t size)
{
    char copy[MAX_PIECE];
    if (size > sizeof copy || input->size - old.size + size > input->max_size)
        return;
    memcpy(copy, text, size);
    char *at = input->text + old.start;
    memmove(at + size, at + old.size, input->size - old.start - old.size);
    memcpy(at, copy, size);
    input->size = input->size - old.size + size;
}

static void copy_piece(Input *input, Piece to, Piece from)
{
    replace(input, to, input->text + from.start, from.size);
}

static void replace_with_one_of(Input *input, Piece old, const char *const *texts, size_t count)
{
    const char *text = texts[below(input, count)];
    replace(input, old, text, strlen(text));
}

#define REPLACE(input, old, ...)                                   \
    replace_with_one_of(input, old, (const char *[]){__VA_ARGS__}, \
                        sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))

static void mutate_structure(Input *input)
{
    Piece line = pick_run(input, is_in_line);
    Piece before_line = {line.start, 0};
    switch (below(input, 10)) {
    case 0: copy_piece(input, before_line, pick_run(input, is_in_line)); break;
    case 1: replace(input, line, "", 0); break;
    case 2: copy_piece(input, pick_run(input, is_in_word), pick_run(input, is_in_word)); break;
    case 3: copy_piece(input, pick_group(input, '(', ')'), pick_group(input, '(', ')')); break;
    case 4: copy_piece(input, pick_run(input, is_in_word), pick_group(input, '(', ')')); break;
    case 5: copy_piece(input, before_line, pick_group(input, '{', '}')); break;
    case 6:
        REPLACE(input, pick_run(input, is_digit), "0", "1", "2", "3", "4", "5", "32", "2147483647");
        break;
    case 7:
        REPLACE(input, pick_run(input, is_in_operator), "+", "-", "*", "/", "%", "<<", "<",
                ">=", "==", "!=", "&&", "||", "=", "+=", "*=", "/=", "%=", "++", "--", ",");
        break;
    case 8: /* another option */
        if (input->size >= FIRST_OPTION + OPTION_COUNT)
            input->text[FIRST_OPTION + below(input, OPTION_COUNT)] = (char)('0' + below(input, 9));
        break;
    default:
        REPLACE(input, before_line, "@inline ", "@unroll ", "const ", "break;", "continue;",
                "return;", "return 1.0;", "discard;", "if (false) ", "if (A() > 0.0) ", "else ",
                "while (true) ", "for (int i = 0; i < 3; i++) ", "case 3:", "@reduce(add) ",
                "@reduce(min, -1) ", "@scan(max, 0) ");
    }
}

/* Most of a corpus is kernels that are refused, so the valid ones that come by are kept, and one
 * of them stands in for an input that is not. */
static void start_from_valid_kernel(Input *input)
{
    static struct {
        char text[MAX_KEPT_SIZE];
        size_t size;
    } kept[KEPT_COUNT];

    fk_error error = {0};
    generate_from_bytes((const uint8_t *)input->text, input->size, &error);
    if (error.status == FK_OK && input->size <= MAX_KEPT_SIZE) {
        memcpy(kept[input->size % KEPT_COUNT].text, input->text, input->size);
        kept[input->size % KEPT_COUNT].size = input->size;
        return;
    }
    size_t first = below(input, KEPT_COUNT);
    for (size_t i = 0; i < KEPT_COUNT; i++) {
        size_t slot = (first + i) % KEPT_COUNT;
        if (kept[slot].size && kept[slot].size <= input->max_size) {
            input->size = kept[slot].size;
            memcpy(input->text, kept[slot].text, input->size);
            return;
        }
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    Input input = {(char *)data, size, max_size, seed};
    if (size == 0 || size > max_size || below(&input, 2))
        return LLVMFuzzerMutate(data, size, max_size);
    start_from_valid_kernel(&input);
    mutate_structure(&input);
    return input.size;
}
