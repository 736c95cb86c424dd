#include "fuzzers/compare/signature.h"

#include "fuzzers/program/resolve.h"

#include <ctype.h>

enum {
    LONGEST_MESSAGE = 60
};

void put_normalised(Buffer *out, const char *text, const char *quote) {
    size_t end = out->size + LONGEST_MESSAGE;
    while (*text && *text != '\n' && out->size < end) {
        const char *closing = starts_with(text, quote) ? strstr(text + 1, quote) : NULL;
        size_t size = 0;
        bool plain = true;
        for (; isalnum((unsigned char)text[size]) || text[size] == '_'; size++)
            plain = plain && !isdigit((unsigned char)text[size]);
        if (closing)
            size = (size_t)(closing - text) + strlen(quote);
        if (closing || !plain)
            buffer_byte(out, '_');
        else
            buffer_bytes(out, text, size += !size);
        text += size;
    }
}

/* The op that a statement is about: its target if it stores in an object, else its outermost value. */
static void put_main_op(Buffer *out, const Node *node) {
    while (node->op == OP_GUARD || node->op == OP_EXPRESSION || node->op == OP_SHOW ||
           node->op == OP_RETURN || node->op == OP_ASSIGN || node->op == OP_DELETE) {
        bool stores = node->op == OP_ASSIGN && op_table[node->child->next->op].role == ROLE_PLACE;
        buffer_text(out, stores ? "SET_" : node->op == OP_DELETE ? "DEL_" : "");
        node = stores ? node->child->next : node->child;
    }
    buffer_text(out, op_table[node->op].name);
    if (node->op == OP_CALL && (node->child->op == OP_BUILTIN || node->child->op == OP_ATTR))
        node = node->child;
    if (node->op == OP_CALL_METHOD || node->op == OP_BUILTIN ||
        (node->op == OP_ATTR && starts_with(node->symbol->text, "__")))
        buffer_printf(out, " %s", node->symbol->text);
}

void put_place(Buffer *out, const Program *program, uint32_t site) {
    const Node *statement = site ? node_at_site(program->body, site) : program->body->child;
    while (!site && statement && statement->next)
        statement = statement->next;
    if (statement) {
        buffer_text(out, site ? "at " : "after ");
        put_main_op(out, statement);
    }
}
