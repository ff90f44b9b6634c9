/* Writing a random program as a kernel. */
#include <stdio.h>

#include "program.h"

enum { MAX_TEXT = 1 << 17 };

typedef struct Printer {
    char *text;
    size_t size;
    int depth;
} Printer;

static const char *const sort_names[] = {"int",    "float",  "bool", "ivec3",
                                         "int[3]", "Record", "void"};

static void put(Printer *printer, const char *format, ...) PRINTF_LIKE(2, 3);

static void put(Printer *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t room = MAX_TEXT - printer->size;
    int size = vsnprintf(printer->text + printer->size, room, format, arguments);
    va_end(arguments);
    assert_in_range(size, 0, room - 1);
    printer->size += (size_t)size;
}

static void print_expr(Printer *printer, const Node *node);

/* Prints the pattern with each `#` as the node's next part, and `$` as its text. */
static void print_as(Printer *printer, const char *pattern, const Node *node)
{
    for (int part = 0; *pattern; pattern++) {
        if (*pattern == '#')
            print_expr(printer, node->parts[part++]);
        else if (*pattern == '$')
            put(printer, "%s", node->text);
        else
            put(printer, "%c", *pattern);
    }
}

static void print_call(Printer *printer, const char *name, const Node *node)
{
    put(printer, "%s(", name);
    for (int i = 0; node->parts[i]; i++) {
        put(printer, "%s", i ? ", " : "");
        print_expr(printer, node->parts[i]);
    }
    put(printer, ")");
}

static void print_expr(Printer *printer, const Node *node)
{
    switch (node->kind) {
    case NUMBER:
        if (node->sort == BOOL)
            put(printer, "%s", node->number ? "true" : "false");
        else
            put(printer, "%d%s", node->number, node->sort == FLOAT ? ".0" : "");
        break;
    case NAME: put(printer, "%s", node->variable->name); break;
    case INPUT: put(printer, "A()"); break;
    case OPERATOR: print_as(printer, node->parts[1] ? "(# $ #)" : "($ #)", node); break;
    case POSITION: put(printer, "idx[%d]", node->number); break;
    case PARAMETER: put(printer, "k"); break;
    case READ:
    case BUILTIN: print_call(printer, node->text, node); break;
    case CONSTRUCT: print_call(printer, sort_names[node->sort], node); break;
    case CALL: print_call(printer, node->routine->name, node); break;
    case ASSIGN: print_as(printer, "(# $ #)", node); break;
    case PREFIX: print_as(printer, "($#)", node); break;
    case POSTFIX: print_as(printer, "#$", node); break;
    case SELECT: print_as(printer, "(# ? # : #)", node); break;
    case SEQUENCE: print_as(printer, "(#, #)", node); break;
    case INDEX: print_as(printer, "#[#]", node); break;
    default: print_as(printer, "#.$", node); break;
    }
}

static void print_optional(Printer *printer, const char *before, const Node *node)
{
    if (node) {
        put(printer, "%s", before);
        print_expr(printer, node);
    }
}

static void print_declaration(Printer *printer, const Node *node)
{
    put(printer, "%s %s", sort_names[node->variable->sort], node->variable->name);
    print_optional(printer, " = ", node->parts[0]);
    put(printer, ";");
}

static void print_stmts(Printer *printer, const Node *first);

static void print_block(Printer *printer, const Node *first)
{
    put(printer, "{\n");
    printer->depth++;
    print_stmts(printer, first);
    printer->depth--;
    put(printer, "%*s}", 2 * printer->depth, "");
}

static void print_for(Printer *printer, const Node *node)
{
    put(printer, "%sfor (", node->is_unrolled ? "@unroll " : "");
    if (node->parts[2])
        print_declaration(printer, node->parts[2]);
    else
        put(printer, ";");
    print_optional(printer, " ", node->parts[0]);
    put(printer, ";");
    print_optional(printer, " ", node->parts[3]);
    put(printer, ") ");
    print_block(printer, node->parts[1]);
}

static void print_stmt(Printer *printer, const Node *node)
{
    switch (node->kind) {
    case EVALUATE: print_as(printer, "#;", node); break;
    case DECLARE: print_declaration(printer, node); break;
    case BLOCK: print_block(printer, node->parts[0]); break;
    case FOR: print_for(printer, node); break;
    case DO:
        put(printer, "do ");
        print_block(printer, node->parts[1]);
        print_as(printer, " while (#);", node);
        break;
    case CASE: put(printer, "case %d:", node->number); break;
    case DEFAULT: put(printer, "default:"); break;
    case BREAK: put(printer, "break;"); break;
    case CONTINUE: put(printer, "continue;"); break;
    case RETURN: print_as(printer, node->parts[0] ? "return #;" : "return;", node); break;
    default:
        put(printer, "%s", node->kind == IF ? "if" : node->kind == WHILE ? "while" : "switch");
        print_as(printer, " (#) ", node);
        print_block(printer, node->parts[1]);
        if (node->kind == IF && node->parts[2]) {
            put(printer, " else ");
            print_block(printer, node->parts[2]);
        }
    }
}

static void print_stmts(Printer *printer, const Node *first)
{
    for (const Node *node = first; node; node = node->next) {
        put(printer, "%*s", 2 * printer->depth, "");
        print_stmt(printer, node);
        put(printer, "\n");
    }
}

static void print_routine(Printer *printer, const Routine *routine, bool takes_indices)
{
    static const char *const directions[] = {"", "out ", "inout "};
    put(printer, "%s%s %s(", routine->is_inline ? "@inline " : "", sort_names[routine->result],
        routine->name);
    for (int i = 0; i < routine->param_count; i++) {
        const Variable *param = routine->params[i];
        put(printer, "%s%s%s %s", i ? ", " : "", directions[param->direction],
            sort_names[param->sort], param->name);
    }
    put(printer, "%s) ", takes_indices ? "int idx[2]" : "");
    print_block(printer, routine->body);
    put(printer, "\n");
}

const char *print_program(const Program *program)
{
    Printer printer = {.text = test_memory(MAX_TEXT)};
    put(&printer, "struct Record { int n; float f; int v[3]; };\n");
    print_stmts(&printer, program->globals);
    put(&printer, "%s", program->seen ? "uniform int k;\n" : "");
    for (int i = 0; i < program->routine_count; i++)
        print_routine(&printer, &program->routines[i],
                      program->is_indexed && i == program->routine_count - 1);
    return printer.text;
}
