/* Qualifiers, type specifiers and structs. */
#include "base/limits.h"
#include "glsl/parse/parser.h"

/* Qualifiers come in this order. */
typedef enum Order {
    ORDER_NONE,
    ORDER_INVARIANT,
    ORDER_INTERPOLATION,
    ORDER_LAYOUT,
    ORDER_CENTROID,
    ORDER_CONST,
    ORDER_STORAGE,
    ORDER_PRECISION
} Order;

static Order order_of(Keyword keyword)
{
    switch (keyword) {
    case KEYWORD_INVARIANT: return ORDER_INVARIANT;
    case KEYWORD_FLAT:
    case KEYWORD_SMOOTH: return ORDER_INTERPOLATION;
    case KEYWORD_LAYOUT: return ORDER_LAYOUT;
    case KEYWORD_CENTROID: return ORDER_CENTROID;
    case KEYWORD_CONST: return ORDER_CONST;
    case KEYWORD_LOWP:
    case KEYWORD_MEDIUMP:
    case KEYWORD_HIGHP: return ORDER_PRECISION;
    default: return ORDER_STORAGE;
    }
}

bool fk_at_qualifier(const Parser *p)
{
    Keyword keyword = fk_keyword_at(p, p->token);
    if (!fk_is_qualifier(keyword))
        return false;
    /* With no #version, smooth(x) may be a call of a library's routine. */
    return keyword == KEYWORD_LAYOUT || p->token[1].kind != TOKEN_LEFT_PAREN;
}

static void parse_layout(Parser *p, Qualifiers *qualifiers)
{
    static const char *const block_layouts[] = {"shared", "packed", "std140", "row_major",
                                                "column_major"};
    qualifiers->has_layout = true;
    fk_expect(p, TOKEN_LEFT_PAREN);
    do {
        const Token *word = p->token;
        if (!fk_accept(p, TOKEN_NAME))
            fk_fail_expected(p, "a layout qualifier");
        if (strcmp(word->name->text, "location") == 0) {
            fk_expect(p, TOKEN_ASSIGN);
            if (!fk_accept(p, TOKEN_NUMBER))
                fk_fail_expected(p, "a number");
            qualifiers->has_location = true;
            continue;
        }
        size_t i = 0;
        while (i < COUNT_OF(block_layouts) && strcmp(word->name->text, block_layouts[i]) != 0)
            i++;
        if (i == COUNT_OF(block_layouts))
            fk_fail(p->job, FK_ERROR_SYNTAX, word->at, "unknown layout qualifier '%s'",
                    word->name->text);
    } while (fk_accept(p, TOKEN_COMMA));
    fk_expect(p, TOKEN_RIGHT_PAREN);
}

Qualifiers fk_parse_qualifiers(Parser *p)
{
    Qualifiers qualifiers = {0};
    for (Order last = ORDER_NONE; fk_at_qualifier(p);) {
        const Token *token = p->token++;
        Order order = order_of(token->name->keyword);
        if (order <= last)
            fk_fail(p->job, FK_ERROR_SYNTAX, token->at, "'%s' cannot follow '%s'",
                    token->name->text, fk_token_text(p->job, token - 1));
        if (last == ORDER_NONE)
            qualifiers.at = token->at;
        last = order;
        switch (order) {
        case ORDER_INVARIANT: qualifiers.is_invariant = true; break;
        case ORDER_LAYOUT: parse_layout(p, &qualifiers); break;
        case ORDER_CONST: qualifiers.is_const = true; break;
        case ORDER_STORAGE: qualifiers.storage = token->name->keyword; break;
        case ORDER_PRECISION: qualifiers.has_precision = true; break;
        default: qualifiers.is_interpolated = true; break;
        }
    }
    return qualifiers;
}

void fk_limit_qualifiers(Parser *p, const Qualifiers *qualifiers, int allowed, const char *what)
{
    bool is_direction = qualifiers->storage >= KEYWORD_IN && qualifiers->storage <= KEYWORD_INOUT;
    if (qualifiers->is_invariant || qualifiers->is_interpolated || qualifiers->has_layout ||
        (qualifiers->is_const && !(allowed & ALLOW_CONST)) ||
        (qualifiers->storage && !(is_direction && allowed & ALLOW_DIRECTION)))
        fk_fail(p->job, FK_ERROR_TYPE, qualifiers->at, "%s cannot have this qualifier", what);
}

static int parse_array_length(Parser *p)
{
    Expr *size = fk_parse_assignment(p);
    if (size->type != TYPE_INT && size->type != TYPE_UINT)
        fk_fail_mismatch(p, size, TYPE_INT, "an array's size");
    int32_t length = fk_require_constant(p, size, "an array's size")->i;
    if (length == 0 && size->kind == EXPR_VAR && size->var->is_rank)
        return 1;
    if (length < 0 && size->type == TYPE_UINT)
        return INT32_MAX;
    if (length <= 0)
        fk_fail(p->job, FK_ERROR_TYPE, size->at, "an array's size must be above 0, not %d", length);
    return length;
}

const Type *fk_parse_array_suffix(Parser *p, const Type *type)
{
    while (p->token->kind == TOKEN_LEFT_BRACKET) {
        Location at = p->token++->at;
        if (type->base == BASE_ARRAY)
            fk_fail(p->job, FK_ERROR_TYPE, at, "GLSL ES has no arrays of arrays");
        fk_require_complete(p, type, at);
        int length = p->token->kind == TOKEN_RIGHT_BRACKET ? 0 : parse_array_length(p);
        fk_expect(p, TOKEN_RIGHT_BRACKET);
        type = fk_array_type(p->module, type, length, at);
    }
    return type;
}

void fk_require_complete(Parser *p, const Type *type, Location at)
{
    if (type == TYPE_VOID)
        fk_fail(p->job, FK_ERROR_TYPE, at, "only a function's result can be void");
    if (type->base == BASE_ARRAY && type->length == 0)
        fk_fail(p->job, FK_ERROR_TYPE, at, "the array needs a size");
}

static void add_field(Parser *p, Type *type, const Token *name, const Type *field_type)
{
    Struct *record = type->record;
    fk_require_complete(p, field_type, name->at);
    fk_declare_symbol(p, SYMBOL_BLOCK, name->name, name->at);
    if (record->field_count == MAX_MEMBERS)
        fk_fail(p->job, FK_ERROR_LIMIT, name->at,
                "the struct has more members than the limit of %d", MAX_MEMBERS);
    record->fields[record->field_count++] =
        (Field){.name = name->name, .type = field_type, .offset = type->scalars};

    type->scalars += field_type->scalars;
    type->has_array |= field_type->has_array;
    type->has_sampler |= field_type->has_sampler;
    const Type *inner = fk_without_array(field_type);
    if (inner->base == BASE_STRUCT && inner->record->depth >= record->depth)
        record->depth = inner->record->depth + 1;
    if (type->scalars > MAX_TYPE_SCALARS || record->depth > MAX_NESTING)
        fk_fail(p->job, FK_ERROR_LIMIT, name->at,
                "the struct is beyond the limit of %d values or of %d levels", MAX_TYPE_SCALARS,
                MAX_NESTING);
}

static const Type *parse_member_type(Parser *p, bool is_block)
{
    Qualifiers qualifiers = fk_parse_qualifiers(p);
    if (is_block && qualifiers.storage == KEYWORD_UNIFORM)
        qualifiers.storage = KEYWORD_NONE;
    if (is_block && !qualifiers.has_location)
        qualifiers.has_layout = false;
    fk_limit_qualifiers(p, &qualifiers, 0, "a member");
    if (fk_keyword_at(p, p->token) == KEYWORD_STRUCT)
        fk_fail(p->job, FK_ERROR_TYPE, p->token->at, "a struct cannot be defined inside another");
    return fk_parse_type(p, &qualifiers);
}

const Type *fk_parse_fields(Parser *p, const Name *name, Location at, bool is_block)
{
    typedef struct Member {
        const Token *name;
        const Type *type;
    } Member;
    VECTOR(Member) members = {0};

    fk_expect(p, TOKEN_LEFT_BRACE);
    do {
        const Type *base = parse_member_type(p, is_block);
        do {
            const Token *member = fk_parse_new_name(p);
            PUSH(p->job, members, ((Member){member, fk_parse_array_suffix(p, base)}));
        } while (fk_accept(p, TOKEN_COMMA));
        fk_expect(p, TOKEN_SEMICOLON);
    } while (!fk_accept(p, TOKEN_RIGHT_BRACE));

    Type *type = NEW(p->job, Type);
    *type = (Type){.base = BASE_STRUCT, .record = NEW(p->job, Struct)};
    *type->record =
        (Struct){.name = name, .at = at, .fields = NEW_ARRAY(p->job, Field, members.count)};
    /* Members hide nothing; the scope only finds two of one name. */
    fk_open_scope(p);
    for (size_t i = 0; i < members.count; i++)
        add_field(p, type, members.items[i].name, members.items[i].type);
    fk_close_scope(p);
    return type;
}

static bool has_same_fields(const Struct *a, const Struct *b)
{
    if (a->field_count != b->field_count)
        return false;
    for (int i = 0; i < a->field_count; i++) {
        if (a->fields[i].name != b->fields[i].name || a->fields[i].type != b->fields[i].type)
            return false;
    }
    return true;
}

/* As when GLSL links shaders, a struct that several units declare alike is one type. */
static const Type *shared_struct(const Parser *p, const Type *type)
{
    FOR_EACH (const Symbol, other, fk_map_get(&p->unit->front->globals, type->record->name)) {
        if (other->kind == SYMBOL_TYPE && has_same_fields(other->type->record, type->record))
            return other->type;
    }
    return type;
}

static const Type *parse_struct(Parser *p, Location at)
{
    const Token *name = p->token->kind == TOKEN_LEFT_BRACE ? NULL : fk_parse_new_name(p);
    const Type *type = fk_parse_fields(p, name ? name->name : NULL, at, false);
    if (name && !p->depth)
        type = shared_struct(p, type);
    if (name)
        fk_declare_symbol(p, SYMBOL_TYPE, name->name, name->at)->type = type;
    return type;
}

static const Type *parse_type_name(Parser *p)
{
    const Token *token = p->token;
    Keyword keyword = fk_keyword_at(p, token);
    if (token->kind != TOKEN_NAME ||
        (keyword && keyword < KEYWORD_FIRST_TYPE && keyword != KEYWORD_STRUCT))
        fk_fail_expected(p, "a type");
    p->token++;
    if (keyword)
        return keyword == KEYWORD_STRUCT ? parse_struct(p, token->at) : fk_keyword_type(keyword);

    const Type *type = fk_find_type(p, token);
    if (type)
        return type;
    if (fk_find_own(p, token->name) || p->token->kind == TOKEN_LEFT_PAREN)
        fk_fail(p->job, FK_ERROR_TYPE, token->at, "expected a type before '%s'", token->name->text);
    fk_fail_unknown(p, token, NULL);
}

const Type *fk_parse_type(Parser *p, const Qualifiers *qualifiers)
{
    Location at = p->token->at;
    const Type *type = parse_type_name(p);
    if (qualifiers && qualifiers->has_precision && type->base >= BASE_BOOL &&
        type->base != BASE_SAMPLER)
        fk_fail(p->job, FK_ERROR_TYPE, at, "%s cannot have a precision",
                fk_type_text(p->job, type));
    if (p->token->kind == TOKEN_LEFT_BRACKET)
        fk_require_es300(p, p->token->at, "brackets after a type");
    return fk_parse_array_suffix(p, type);
}

void fk_parse_default_precision(Parser *p)
{
    Keyword precision = fk_keyword_at(p, p->token);
    if (!fk_is_qualifier(precision) || order_of(precision) != ORDER_PRECISION)
        fk_fail_expected(p, "lowp, mediump or highp");
    p->token++;
    Location at = p->token->at;
    const Type *type = fk_parse_type(p, NULL);
    if (type != TYPE_FLOAT && type != TYPE_INT && type->base != BASE_SAMPLER)
        fk_fail(p->job, FK_ERROR_TYPE, at, "only float, int and samplers have a default precision");
    fk_expect(p, TOKEN_SEMICOLON);
}
