/* Statements. */
#include <stdlib.h>

#include "glsl/parse/parser.h"

static void parse_statement(Parser *p, StmtList *out);

Stmt *fk_parse_braces(Parser *p)
{
    StmtList list = {0};
    fk_expect(p, TOKEN_LEFT_BRACE);
    while (!fk_accept(p, TOKEN_RIGHT_BRACE)) {
        if (p->token->kind == TOKEN_END)
            fk_fail_missing(p, TOKEN_RIGHT_BRACE);
        parse_statement(p, &list);
    }
    return list.first;
}

/* What an `if` or a loop governs, with or without braces. */
static Stmt *parse_governed(Parser *p, bool has_own_scope)
{
    StmtList list = {0};
    if (has_own_scope)
        fk_open_scope(p);
    if (p->token->kind == TOKEN_LEFT_BRACE)
        list.first = fk_parse_braces(p);
    else
        parse_statement(p, &list);
    if (has_own_scope)
        fk_close_scope(p);
    return list.first;
}

static Expr *require_bool(Parser *p, Expr *condition)
{
    if (condition->type != TYPE_BOOL)
        fk_fail_mismatch(p, condition, TYPE_BOOL, "a condition");
    return condition;
}

static Expr *parse_parenthesised(Parser *p)
{
    fk_expect(p, TOKEN_LEFT_PAREN);
    Expr *expr = fk_parse_expression(p);
    fk_expect(p, TOKEN_RIGHT_PAREN);
    return expr;
}

static Stmt *parse_if(Parser *p, Location at)
{
    Stmt *stmt = fk_stmt_new(p->module, STMT_IF, at);
    stmt->expr = require_bool(p, parse_parenthesised(p));
    stmt->body = parse_governed(p, true);
    if (!fk_accept_keyword(p, KEYWORD_ELSE))
        return stmt;
    if (fk_keyword_at(p, p->token) == KEYWORD_IF) {
        fk_nest(p, NEST_LINK);
        stmt->otherwise = parse_if(p, p->token++->at);
        fk_unnest(p, NEST_LINK);
    } else {
        stmt->otherwise = parse_governed(p, true);
    }
    return stmt;
}

/* A declaration, an expression or nothing, with its semicolon. */
static void parse_simple(Parser *p, StmtList *out)
{
    if (fk_at_declaration(p)) {
        fk_parse_local_declaration(p, out);
    } else if (!fk_accept(p, TOKEN_SEMICOLON)) {
        Expr *expr = fk_parse_expression(p);
        if (!expr->type->has_sampler)
            fk_append(out, fk_expr_stmt(p->module, expr));
        fk_expect(p, TOKEN_SEMICOLON);
    }
}

static Expr *parse_loop_condition(Parser *p, StmtList *init)
{
    return require_bool(p, fk_at_declaration(p) ? fk_parse_condition_declaration(p, init)
                                                : fk_parse_expression(p));
}

static Stmt *parse_loop_body(Parser *p, bool has_own_scope)
{
    p->function->features |= HAS_LOOP;
    p->loops++;
    Stmt *body = parse_governed(p, has_own_scope);
    p->loops--;
    return body;
}

static Stmt *parse_for_or_while(Parser *p, Location at, bool is_for)
{
    Stmt *loop = fk_stmt_new(p->module, STMT_LOOP, at);
    StmtList init = {0};
    fk_open_scope(p);
    fk_expect(p, TOKEN_LEFT_PAREN);
    if (is_for) {
        parse_simple(p, &init);
        if (p->token->kind != TOKEN_SEMICOLON)
            loop->expr = parse_loop_condition(p, &init);
        fk_expect(p, TOKEN_SEMICOLON);
        if (p->token->kind != TOKEN_RIGHT_PAREN)
            loop->step = fk_parse_expression(p);
    } else {
        loop->expr = parse_loop_condition(p, &init);
    }
    fk_expect(p, TOKEN_RIGHT_PAREN);
    loop->init = init.first;
    /* Both versions put the header and the body in one scope, though drivers do not insist. */
    loop->body = parse_loop_body(p, !p->version);
    fk_close_scope(p);
    return loop;
}

static Stmt *parse_do(Parser *p, Location at)
{
    Stmt *loop = fk_stmt_new(p->module, STMT_LOOP, at);
    loop->test_last = true;
    loop->body = parse_loop_body(p, true);
    if (!fk_accept_keyword(p, KEYWORD_WHILE))
        fk_fail_expected(p, "'while'");
    loop->expr = require_bool(p, parse_parenthesised(p));
    fk_expect(p, TOKEN_SEMICOLON);
    return loop;
}

static Stmt *parse_label(Parser *p, const Type *type)
{
    Stmt *label = fk_stmt_new(p->module, STMT_CASE, p->token->at);
    if (p->token++->name->keyword == KEYWORD_CASE) {
        const Expr *value = fk_parse_expression(p);
        if (value->type != type)
            fk_fail_mismatch(p, value, type, "a label");
        label->expr =
            fk_constant(p->module, type, fk_require_constant(p, value, "a label"), value->at);
    }
    fk_expect(p, TOKEN_COLON);
    return label;
}

typedef struct Label {
    int64_t value; /* above any int for `default` */
    size_t number;
    Location at;
} Label;

static int compare_labels(const void *first, const void *second)
{
    const Label *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static void refuse_repeated_labels(Parser *p, const Stmt *body)
{
    VECTOR(Label) labels = {0};
    FOR_EACH (const Stmt, stmt, body) {
        if (stmt->kind == STMT_CASE)
            PUSH(p->job, labels,
                 ((Label){stmt->expr ? stmt->expr->value->i : INT64_MAX, labels.count, stmt->at}));
    }
    if (labels.count > 1)
        qsort(labels.items, labels.count, sizeof(Label), compare_labels);
    for (size_t i = 1; i < labels.count; i++) {
        if (labels.items[i].value == labels.items[i - 1].value)
            fk_fail(p->job, FK_ERROR_TYPE, labels.items[i].at, "the switch has this label twice");
    }
}

static Stmt *parse_switch_body(Parser *p, const Type *type)
{
    StmtList list = {0};
    bool after_label = false;
    fk_expect(p, TOKEN_LEFT_BRACE);
    while (p->token->kind != TOKEN_RIGHT_BRACE) {
        Keyword keyword = fk_keyword_at(p, p->token);
        after_label = keyword == KEYWORD_CASE || keyword == KEYWORD_DEFAULT;
        if (after_label)
            fk_append(&list, parse_label(p, type));
        else if (list.first)
            parse_statement(p, &list);
        else
            fk_fail_expected(p, "'case' or 'default'");
    }
    if (after_label && p->version)
        fk_fail_expected(p, "a statement after the last label");
    p->token++;
    return list.first;
}

static Stmt *parse_switch(Parser *p, Location at)
{
    Stmt *stmt = fk_stmt_new(p->module, STMT_SWITCH, at);
    stmt->expr = parse_parenthesised(p);
    if (stmt->expr->type != TYPE_INT && stmt->expr->type != TYPE_UINT)
        fk_fail_mismatch(p, stmt->expr, TYPE_INT, "the value of a switch");
    p->function->features |= HAS_SWITCH;
    p->switches++;
    fk_open_scope(p);
    stmt->body = parse_switch_body(p, stmt->expr->type);
    fk_close_scope(p);
    p->switches--;
    refuse_repeated_labels(p, stmt->body);
    return stmt;
}

static Stmt *parse_return(Parser *p, Location at)
{
    const Type *result = p->function->result;
    Stmt *stmt = fk_stmt_new(p->module, STMT_RETURN, at);
    if (p->token->kind != TOKEN_SEMICOLON) {
        stmt->expr = fk_parse_expression(p);
        if (result == TYPE_VOID)
            fk_fail(p->job, FK_ERROR_TYPE, at, "'%s' is void, and cannot return a value",
                    p->function->name->text);
        if (stmt->expr->type != result)
            fk_fail_mismatch(p, stmt->expr, result, "the returned value");
    } else if (result != TYPE_VOID) {
        fk_fail(p->job, FK_ERROR_TYPE, at, "'%s' must return a value", p->function->name->text);
    }
    fk_expect(p, TOKEN_SEMICOLON);
    return stmt;
}

static Stmt *parse_jump(Parser *p, const Token *word, StmtKind kind, bool is_allowed)
{
    if (!is_allowed)
        fk_fail(p->job, FK_ERROR_SYNTAX, word->at, "'%s' is outside any loop", word->name->text);
    fk_expect(p, TOKEN_SEMICOLON);
    return fk_stmt_new(p->module, kind, word->at);
}

/* NULL if no statement starts with this word. */
static Stmt *parse_keyword_statement(Parser *p, Keyword keyword)
{
    const Token *word = p->token++;
    switch (keyword) {
    case KEYWORD_IF: return parse_if(p, word->at);
    case KEYWORD_FOR:
    case KEYWORD_WHILE: return parse_for_or_while(p, word->at, keyword == KEYWORD_FOR);
    case KEYWORD_DO: return parse_do(p, word->at);
    case KEYWORD_SWITCH: return parse_switch(p, word->at);
    case KEYWORD_RETURN: return parse_return(p, word->at);
    case KEYWORD_BREAK: return parse_jump(p, word, STMT_BREAK, p->loops || p->switches);
    case KEYWORD_CONTINUE: return parse_jump(p, word, STMT_CONTINUE, p->loops);
    case KEYWORD_DISCARD:
        p->function->features |= HAS_DISCARD;
        return parse_jump(p, word, STMT_DISCARD, true);
    case KEYWORD_CASE:
    case KEYWORD_DEFAULT:
        fk_fail(p->job, FK_ERROR_SYNTAX, word->at, "a label belongs directly inside a switch");
    case KEYWORD_ELSE: fk_fail(p->job, FK_ERROR_SYNTAX, word->at, "'else' follows no 'if'");
    default: p->token = word; return NULL;
    }
}

static Stmt *parse_annotated_loop(Parser *p)
{
    const Token *annotation = p->token;
    if (!fk_accept_annotation(p, "unroll") || fk_keyword_at(p, p->token) != KEYWORD_FOR) {
        p->token = annotation;
        fk_fail_annotation(p);
    }
    Stmt *loop = parse_for_or_while(p, p->token++->at, true);
    loop->unroll = true;
    p->function->features |= HAS_UNROLL;
    return loop;
}

static void parse_statement(Parser *p, StmtList *out)
{
    fk_nest(p, NEST_LEVEL);
    Keyword keyword = fk_keyword_at(p, p->token);
    Stmt *stmt = NULL;
    if (p->token->kind == TOKEN_LEFT_BRACE) {
        stmt = fk_stmt_new(p->module, STMT_BLOCK, p->token->at);
        stmt->body = parse_governed(p, true);
    } else if (p->token->kind == TOKEN_AT) {
        stmt = parse_annotated_loop(p);
    } else if (keyword) {
        stmt = parse_keyword_statement(p, keyword);
    }

    if (stmt)
        fk_append(out, stmt);
    else if (fk_accept_keyword(p, KEYWORD_PRECISION))
        fk_parse_default_precision(p);
    else
        parse_simple(p, out);
    fk_unnest(p, NEST_LEVEL);
}
