/* A recursive-descent parser for the notation of pattern.h. */
#include "fuzzers/generate/pattern.h"

#include "fuzzers/program/tree.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Parser {
    Program *store;
    const char *at;
    Alternative result;
} Parser;

static const char *const sort_names[SORT_COUNT] = {
#define SORT(name, accepts, reuse, alternatives) [SORT_##name] = #name,
#define COMPUTED(name) [SORT_##name] = #name,
#include "fuzzers/generate/grammar/sorts.def"
#undef SORT
#undef COMPUTED
};

static bool spells(const char *word, const char *text, size_t size) {
    return strncmp(word, text, size) == 0 && !word[size];
}

Sort sort_named(const char *name, size_t size) {
    Sort sort = 0;
    while (sort < SORT_COUNT && !spells(sort_names[sort], name, size))
        sort++;
    return sort;
}

/* Tokens */

static _Noreturn void fail(const Parser *parser, const char *expected) {
    fprintf(stderr, "objfuzz: grammar: expected %s at \"%.60s\"\n", expected, parser->at);
    abort();
}

static bool is_word_char(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static size_t word_size(const char *text) {
    size_t size = 0;
    while (is_word_char(text[size]))
        size++;
    return size;
}

static char peek(Parser *parser) {
    parser->at += strspn(parser->at, " ");
    return *parser->at;
}

static bool sees(Parser *parser, const char *token) {
    size_t size = strlen(token);
    return peek(parser) == *token && strncmp(parser->at, token, size) == 0 &&
           !(is_word_char(token[size - 1]) && is_word_char(parser->at[size]));
}

static bool accept(Parser *parser, const char *token) {
    if (!sees(parser, token))
        return false;
    parser->at += strlen(token);
    return true;
}

static void expect(Parser *parser, const char *token) {
    if (!accept(parser, token))
        fail(parser, token);
}

static bool at_statement_end(Parser *parser) {
    return strchr(";|}", peek(parser)) != NULL;
}

static const Symbol *take_symbol(Parser *parser, size_t size) {
    if (!size)
        fail(parser, "a name");
    parser->at += size;
    return program_symbol(parser->store, parser->at - size, size);
}

/* Building */

static Pattern *make(Parser *parser, Op op) {
    Pattern *pattern = program_alloc(parser->store, sizeof *pattern);
    pattern->op = op;
    return pattern;
}

static Pattern *adopt(Pattern *parent, Pattern *child) {
    Pattern **link = &parent->child;
    while (*link)
        link = &(*link)->next;
    *link = child;
    return parent;
}

static Pattern *wrap(Parser *parser, Op op, Pattern *child) {
    return adopt(make(parser, op), child);
}

/* Expressions */

static Pattern *parse_expression(Parser *parser);
static Pattern *parse_postfix(Parser *parser);
static Pattern *parse_block(Parser *parser);

/* Takes an operator of that kind if the suffix follows it; else gives OPERATOR_COUNT. */
static Operator accept_operator(Parser *parser, Payload payload, const char *suffix) {
    for (Operator number = 0; number < OPERATOR_COUNT; number++) {
        char token[8];
        snprintf(token, sizeof token, "%s%s", number == OPERATOR_OR ? "||" : operator_table[number].spelling,
                 suffix);
        if (operator_table[number].payload == payload && accept(parser, token))
            return number;
    }
    return OPERATOR_COUNT;
}

static Pattern *with_operator(Pattern *pattern, Operator number) {
    pattern->number = number;
    return pattern;
}

static bool at_hole(Parser *parser) {
    return peek(parser) && strchr("$@&%", *parser->at);
}

static Pattern *parse_hole(Parser *parser) {
    Pattern *pattern = make(parser, OP_PASS);
    if (accept(parser, "$0")) {
        pattern->hole = HOLE_SUBJECT;
        return pattern;
    }
    char sigil = *parser->at++;
    size_t size = word_size(parser->at);
    pattern->sort = sort_named(parser->at, size);
    if (pattern->sort == SORT_COUNT)
        fail(parser, "a sort");
    parser->at += size;
    pattern->hole = sigil == '$' ? HOLE_VALUE : sigil == '%' ? HOLE_SHARED : HOLE_VARIABLE;
    if (sigil == '@' && !parser->result.has_subject) {
        parser->result.has_subject = true;
        parser->result.subject = pattern->sort;
        pattern->hole = HOLE_SUBJECT;
    }
    return pattern;
}

static Pattern *parse_named(Parser *parser, Op op) {
    Pattern *pattern = make(parser, op);
    if (at_hole(parser))
        pattern->payload = parse_hole(parser);
    else
        pattern->symbol = take_symbol(parser, word_size(parser->at));
    return pattern;
}

static Pattern *parse_string(Parser *parser, Op op) {
    char text[64];
    size_t size = 0;
    for (; *parser->at != '\''; parser->at++) {
        if (!*parser->at || size == sizeof text)
            fail(parser, "the end of the string");
        bool escaped = *parser->at == '\\';
        parser->at += escaped;
        text[size++] = escaped && *parser->at == '0' ? '\0' : *parser->at;
    }
    parser->at++;
    Pattern *pattern = make(parser, op);
    pattern->symbol = program_symbol(parser->store, text, size);
    return pattern;
}

static Pattern *parse_big_int(Parser *parser, bool negative) {
    char text[64];
    size_t digits = word_size(parser->at);
    int size = snprintf(text, sizeof text, "%s%.*s", negative ? "-" : "", (int)digits, parser->at);
    parser->at += digits;
    Pattern *pattern = make(parser, OP_BIG_INT);
    pattern->symbol = program_symbol(parser->store, text, (size_t)size);
    return pattern;
}

static Pattern *parse_number(Parser *parser) {
    bool negative = *parser->at == '-';
    if (strncmp(parser->at + negative, "0x", 2) == 0) {
        parser->at += negative + 2;
        return parse_big_int(parser, negative);
    }
    char *end;
    Pattern *pattern = make(parser, OP_INT);
    pattern->number = strtoll(parser->at, &end, 10);
    if (*end == 'e' || (*end == '.' && isdigit((unsigned char)end[1]))) {
        pattern->op = OP_FLOAT;
        pattern->real = strtod(parser->at, &end);
    }
    parser->at = end;
    return pattern;
}

static Pattern *parse_item(Parser *parser) {
    if (accept(parser, "**"))
        return wrap(parser, OP_DOUBLE_STAR, parse_expression(parser));
    if (accept(parser, "*"))
        return wrap(parser, OP_STAR, parse_expression(parser));
    const char *after_name = parser->at + word_size(parser->at);
    if (after_name[0] != '=' || after_name[1] == '=')
        return parse_expression(parser);
    Pattern *keyword = parse_named(parser, OP_KEYWORD);
    expect(parser, "=");
    return adopt(keyword, parse_expression(parser));
}

/* Adds items up to the closing bracket; returns whether a comma followed any. */
static bool parse_items(Parser *parser, Pattern *parent, const char *closing) {
    bool comma = false;
    while (!accept(parser, closing)) {
        Pattern *item = parse_item(parser);
        if (accept(parser, ":"))
            item = adopt(wrap(parser, OP_ENTRY, item), parse_expression(parser));
        if (parent->op == OP_SET && op_fits(item->op, 'k'))
            parent->op = OP_DICT;
        item->repeats = accept(parser, "...");
        adopt(parent, item);
        if (!sees(parser, closing)) {
            expect(parser, ",");
            comma = true;
        }
    }
    return comma;
}

static Pattern *parse_parameters(Parser *parser, const char *closing) {
    Pattern *parameters = make(parser, OP_PARAMETERS);
    for (Op kind = OP_PARAMETER; !accept(parser, closing); accept(parser, ",")) {
        if (accept(parser, "/")) {
            for (Pattern *earlier = parameters->child; earlier; earlier = earlier->next)
                earlier->op = OP_POSITIONAL_ONLY;
        } else if (accept(parser, "**")) {
            adopt(parameters, parse_named(parser, OP_DOUBLE_STAR_PARAMETER));
        } else if (accept(parser, "*")) {
            kind = OP_KEYWORD_ONLY;
            if (!sees(parser, ","))
                adopt(parameters, parse_named(parser, OP_STAR_PARAMETER));
        } else {
            Pattern *parameter = parse_named(parser, kind);
            adopt(parameter, accept(parser, "=") ? parse_expression(parser) : make(parser, OP_ABSENT));
            adopt(parameters, parameter);
        }
    }
    return parameters;
}

/* The op that is written as a call of this name, else OP_COUNT. */
static Op op_called(const char *name, size_t size) {
    Op op = 0;
    for (; op < OP_COUNT; op++) {
        const char *spelling = op_table[op].spelling;
        if (spells(op_table[op].name, name, size) ||
            (strncmp(spelling, name, size) == 0 && spelling[size] == '('))
            break;
    }
    return op;
}

/* Adds ABSENT for optional operands, and says whether the children then suit the op. */
static bool complete_operands(Parser *parser, Pattern *pattern) {
    const char *operands = op_table[pattern->op].operands;
    for (const Pattern *child = pattern->child; child; child = child->next) {
        if (child->repeats && !operands_satisfied(operands))
            return false;
        char letter = operands_next(&operands);
        if (!letter || (child->hole == HOLE_NONE && op_table[child->op].role == ROLE_PART &&
                        !op_fits(child->op, letter)))
            return false;
    }
    for (; is_optional_letter(*operands); operands++)
        adopt(pattern, make(parser, OP_ABSENT));
    return operands_satisfied(operands);
}

static Pattern *parse_op_call(Parser *parser, Op op, Pattern *builtin) {
    Pattern *pattern = make(parser, op);
    if (accept(parser, "[")) {
        pattern->payload = parse_expression(parser);
        expect(parser, "]");
    }
    expect(parser, "(");
    parse_items(parser, pattern, ")");
    if (complete_operands(parser, pattern))
        return pattern;
    return adopt(wrap(parser, OP_CALL, builtin), pattern->child);
}

static Pattern *parse_name(Parser *parser) {
    const char *name = parser->at;
    size_t size = word_size(name);
    if (spells("gc", name, size) || spells("operator", name, size) || spells("types", name, size) ||
        spells("weakref", name, size))
        size += 1 + word_size(name + size + 1);
    Op op = name[size] == '(' || name[size] == '[' ? op_called(name, size) : OP_COUNT;
    Pattern *pattern = make(parser, OP_BUILTIN);
    if (op != OP_COUNT && isupper((unsigned char)*name)) {
        parser->at += size;
        return parse_op_call(parser, op, NULL);
    }
    pattern->symbol = take_symbol(parser, size);
    if (is_local_word(pattern->symbol))
        pattern->op = OP_LOCAL;
    return op == OP_COUNT ? pattern : parse_op_call(parser, op, pattern);
}

static Pattern *parse_display(Parser *parser, Op op, const char *closing) {
    Pattern *display = make(parser, op);
    bool comma = parse_items(parser, display, closing);
    if (op == OP_SET && !display->child)
        display->op = OP_DICT;
    return op == OP_TUPLE && display->child && !comma ? display->child : display;
}

static Pattern *parse_atom(Parser *parser) {
    if (at_hole(parser))
        return parse_hole(parser);
    if (isdigit((unsigned char)parser->at[*parser->at == '-']))
        return parse_number(parser);
    Operator sign = accept_operator(parser, PAYLOAD_UNARY, "");
    if (sign != OPERATOR_COUNT)
        return with_operator(wrap(parser, OP_UNARY, parse_postfix(parser)), sign);
    if (accept(parser, "'"))
        return parse_string(parser, OP_STR);
    if (accept(parser, "b'"))
        return parse_string(parser, OP_BYTES);
    if (accept(parser, "("))
        return parse_display(parser, OP_TUPLE, ")");
    if (accept(parser, "["))
        return parse_display(parser, OP_LIST, "]");
    if (accept(parser, "{"))
        return parse_display(parser, OP_SET, "}");
    if (accept(parser, "."))
        return parse_named(parser, OP_LOCAL);
    if (accept(parser, "^"))
        return parse_named(parser, OP_FREE);
    for (Op op = OP_NONE; op <= OP_FALSE; op++)
        if (accept(parser, op_table[op].spelling))
            return make(parser, op);
    return parse_name(parser);
}

static Pattern *parse_postfix(Parser *parser) {
    Pattern *pattern = parse_atom(parser);
    for (;;) {
        if (!sees(parser, "...") && accept(parser, ".")) {
            pattern = adopt(parse_named(parser, OP_ATTR), pattern);
            if (accept(parser, "(")) {
                pattern->op = OP_CALL_METHOD;
                parse_items(parser, pattern, ")");
            }
        } else if (accept(parser, "(")) {
            pattern = wrap(parser, OP_CALL, pattern);
            parse_items(parser, pattern, ")");
        } else if (accept(parser, "[")) {
            pattern = wrap(parser, OP_ITEM, pattern);
            parse_items(parser, pattern, "]");
        } else {
            return pattern;
        }
    }
}

static bool sees_update(const Parser *parser) {
    Parser ahead = *parser;
    return accept_operator(&ahead, PAYLOAD_BINARY, "=") != OPERATOR_COUNT;
}

/* All binary operators bind alike, from the left. */
static Pattern *parse_binary(Parser *parser) {
    static const struct {
        const char *token;
        Op op;
    } operators[] = {{"==", OP_EQ},         {"!=", OP_NE}, {"<=", OP_LE},         {">=", OP_GE},
                     {"<", OP_LT},          {">", OP_GT},  {"is not", OP_IS_NOT}, {"is", OP_IS},
                     {"not in", OP_NOT_IN}, {"in", OP_IN}, {"or", OP_OR},         {"and", OP_AND}};
    Pattern *left = parse_postfix(parser);
    for (size_t i = 0; i < COUNT_OF(operators) && (i || !sees_update(parser));) {
        Operator number = i ? OPERATOR_COUNT : accept_operator(parser, PAYLOAD_BINARY, " ");
        if (number != OPERATOR_COUNT) {
            left = adopt(with_operator(wrap(parser, OP_BINARY, left), number), parse_postfix(parser));
        } else if (accept(parser, operators[i].token)) {
            left = adopt(wrap(parser, operators[i].op, left), parse_postfix(parser));
            i = 0;
        } else {
            i++;
        }
    }
    return left;
}

static Pattern *parse_expression(Parser *parser) {
    if (accept(parser, "lambda")) {
        Pattern *lambda = wrap(parser, OP_LAMBDA, parse_parameters(parser, ":"));
        return adopt(lambda, parse_expression(parser));
    }
    if (accept(parser, "not"))
        return wrap(parser, OP_NOT, parse_expression(parser));
    Pattern *value = parse_binary(parser);
    if (!accept(parser, "if"))
        return value;
    Pattern *choice = adopt(wrap(parser, OP_CHOOSE, parse_binary(parser)), value);
    expect(parser, "else");
    return adopt(choice, parse_expression(parser));
}

/* Statements */

static Pattern *parse_expression_after(Parser *parser, const char *token) {
    return accept(parser, token) ? parse_expression(parser) : make(parser, OP_ABSENT);
}

static Pattern *parse_else(Parser *parser) {
    return accept(parser, "else") ? parse_block(parser) : make(parser, OP_BLOCK);
}

/* The block and the `else` of an `if` or a loop. */
static Pattern *parse_branches(Parser *parser, Pattern *head) {
    adopt(head, parse_block(parser));
    return adopt(head, parse_else(parser));
}

static Pattern *parse_for(Parser *parser) {
    Pattern *target = parse_postfix(parser);
    expect(parser, "in");
    return parse_branches(parser, adopt(wrap(parser, OP_FOR, parse_expression(parser)), target));
}

static Pattern *parse_try(Parser *parser) {
    Pattern *body = parse_block(parser);
    Pattern handlers = {0};
    while (accept(parser, "except")) {
        Pattern *caught = sees(parser, "{") ? make(parser, OP_ABSENT) : parse_expression(parser);
        Pattern *handler = adopt(wrap(parser, OP_HANDLER, caught), parse_expression_after(parser, "as"));
        adopt(&handlers, adopt(handler, parse_block(parser)));
    }
    Pattern *statement = NULL;
    if (handlers.child) {
        statement = adopt(adopt(wrap(parser, OP_TRY_EXCEPT, body), parse_else(parser)), handlers.child);
        body = wrap(parser, OP_BLOCK, statement);
    }
    if (accept(parser, "finally"))
        statement = adopt(wrap(parser, OP_TRY_FINALLY, body), parse_block(parser));
    if (!statement)
        fail(parser, "except or finally");
    return statement;
}

/* The DEF or CLASS has no name yet: it takes that of the variable that it binds. */
static Pattern *parse_definition(Parser *parser) {
    Pattern *decorators = make(parser, OP_GROUP);
    if (accept(parser, "using"))
        adopt(decorators, parse_expression(parser));
    bool is_class = accept(parser, "class");
    if (!is_class)
        expect(parser, "def");
    Pattern *definition = wrap(parser, is_class ? OP_CLASS : OP_DEF, decorators);
    Pattern *variable = at_hole(parser) ? parse_hole(parser) : parse_named(parser, OP_LOCAL);
    expect(parser, "(");
    if (is_class) {
        Pattern *bases = make(parser, OP_GROUP);
        parse_items(parser, bases, ")");
        adopt(adopt(definition, bases), parse_expression_after(parser, "metaclass"));
    } else {
        adopt(definition, parse_parameters(parser, ")"));
    }
    return adopt(adopt(definition, parse_block(parser)), variable);
}

static Pattern *parse_raise(Parser *parser) {
    Pattern *exception = at_statement_end(parser) ? make(parser, OP_ABSENT) : parse_expression(parser);
    return adopt(wrap(parser, OP_RAISE, exception), parse_expression_after(parser, "from"));
}

static Pattern *parse_assignment(Parser *parser) {
    Pattern *value = parse_expression(parser);
    Operator number = accept_operator(parser, PAYLOAD_BINARY, "=");
    if (number != OPERATOR_COUNT)
        return adopt(with_operator(wrap(parser, OP_UPDATE, value), number), parse_expression(parser));
    Pattern targets = {0};
    while (accept(parser, "=")) {
        adopt(&targets, value);
        value = parse_expression(parser);
    }
    return targets.child ? adopt(wrap(parser, OP_ASSIGN, value), targets.child) : value;
}

static Pattern *parse_statement(Parser *parser) {
    static const struct {
        const char *keyword;
        Op op;
    } simple[] = {{"pass", OP_PASS},  {"break", OP_BREAK},   {"continue", OP_CONTINUE},
                  {"del", OP_DELETE}, {"return", OP_RETURN}, {"show", OP_SHOW}};
    for (size_t i = 0; i < COUNT_OF(simple); i++)
        if (accept(parser, simple[i].keyword))
            return wrap(parser, simple[i].op,
                        *op_table[simple[i].op].operands ? parse_expression(parser) : NULL);
    if (accept(parser, "guard"))
        return wrap(parser, OP_GUARD, parse_statement(parser));
    if (accept(parser, "if"))
        return parse_branches(parser, wrap(parser, OP_IF, parse_expression(parser)));
    if (accept(parser, "while"))
        return parse_branches(parser, wrap(parser, OP_WHILE, parse_expression(parser)));
    if (accept(parser, "for"))
        return parse_for(parser);
    if (accept(parser, "with")) {
        Pattern *with = wrap(parser, OP_WITH, parse_expression(parser));
        adopt(with, parse_expression_after(parser, "as"));
        return adopt(with, parse_block(parser));
    }
    if (accept(parser, "try"))
        return parse_try(parser);
    if (accept(parser, "raise"))
        return parse_raise(parser);
    if (accept(parser, "assert")) {
        Pattern *assertion = wrap(parser, OP_ASSERT, parse_expression(parser));
        return adopt(assertion, parse_expression_after(parser, ","));
    }
    if (accept(parser, "turn")) {
        Pattern *turn = make(parser, OP_TURN);
        turn->payload = parse_atom(parser);
        return adopt(turn, parse_block(parser));
    }
    if (sees(parser, "using") || sees(parser, "def") || sees(parser, "class"))
        return parse_definition(parser);
    return parse_assignment(parser);
}

static Pattern *parse_statements(Parser *parser) {
    Pattern *block = make(parser, OP_BLOCK);
    do
        adopt(block, parse_statement(parser));
    while (accept(parser, ";"));
    return block;
}

static Pattern *parse_block(Parser *parser) {
    expect(parser, "{");
    Pattern *block = parse_statements(parser);
    expect(parser, "}");
    return block;
}

Alternative pattern_parse(Program *store, const char **text) {
    Parser parser = {.store = store, .at = *text, .result.weight = 1};
    char *end;
    unsigned long weight = strtoul(parser.at, &end, 10);
    if (*end == '*') {
        parser.result.weight = (unsigned)weight;
        parser.at = end + 1;
    }
    parser.result.first = parse_statements(&parser)->child;
    if (peek(&parser))
        expect(&parser, "|");
    *text = parser.at;
    return parser.result;
}
