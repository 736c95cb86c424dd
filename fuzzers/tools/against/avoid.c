/* Finds words in a tree as the lifter would spell them: in symbols, and in the ops' spellings. */
#define _GNU_SOURCE
#include "fuzzers/tools/against/avoid.h"

#include "fuzzers/program/tree.h"

#include <stdio.h>
#include <string.h>

enum {
    BASES_OPERAND = 1,
    METACLASS_OPERAND = 2,
    LONGEST_WORD = 64
};

static bool is_listed(const char *words, const char *text, size_t size) {
    const char *end = words + strlen(words);
    for (const char *at = words; (at = memmem(at, (size_t)(end - at), text, size)); at++)
        if ((at == words || at[-1] == ' ') && (at + size == end || at[size] == ' '))
            return true;
    return false;
}

static bool holds_word(const char *text, const char *words) {
    while (*text) {
        size_t size = strcspn(text, " .,(){}[]");
        if (size && is_listed(words, text, size))
            return true;
        text += size + (text[size] != '\0');
    }
    return false;
}

static bool reads_special(const Node *node, const Node *parent) {
    bool is_target = parent->op == OP_DELETE || (parent->op == OP_ASSIGN && node != parent->child);
    if (is_target || (node->op != OP_ATTR && node->op != OP_CALL_METHOD && node->op != OP_GETATTR))
        return false;
    const Node *name = node->op == OP_GETATTR ? node_child(node, 1) : node;
    return op_table[name->op].payload >= PAYLOAD_TEXT && strncmp(name->symbol->text, "__", 2) == 0;
}

bool spells_any(const Node *node, const Node *parent, const char *words) {
    const OpInfo *op = &op_table[node->op];
    return holds_word(op->spelling, words) ||
           (op->payload >= PAYLOAD_TEXT && holds_word(node->symbol->text, words)) ||
           (reads_special(node, parent) && strstr(words, "x.__special__"));
}

/* Prunes the blocks under the node, and says whether anything outside them is unwanted. */
static bool prune(Node *node, Unwanted *is_unwanted, const void *context) {
    bool found = false;
    for (Node **link = &node->child; *link;) {
        bool in_child = is_unwanted(*link, node, context) || prune(*link, is_unwanted, context);
        if (in_child && node->op == OP_BLOCK) {
            list_remove(link);
        } else {
            found |= in_child;
            link = &(*link)->next;
        }
    }
    return found;
}

void program_prune(Program *program, Unwanted *is_unwanted, const void *context) {
    prune(program->body, is_unwanted, context);
}

static bool has_listed_base(const Node *class, const char *words) {
    for (const Node *base = node_child(class, BASES_OPERAND)->child; base; base = base->next) {
        char word[LONGEST_WORD];
        if (base->op == OP_BUILTIN && snprintf(word, sizeof word, "class(%s)", base->symbol->text) > 0 &&
            is_listed(words, word, strlen(word)))
            return true;
    }
    return false;
}

static bool is_avoided(Node *node, const Node *parent, const void *words) {
    if (node->op == OP_CLASS && holds_word("metaclass", words)) {
        Node *metaclass = node_child(node, METACLASS_OPERAND);
        *metaclass = (Node){.op = OP_ABSENT, .next = metaclass->next};
    }
    return (node->op == OP_CLASS && has_listed_base(node, words)) || spells_any(node, parent, words);
}

void program_avoid(Program *program, const char *words) {
    program_prune(program, is_avoided, words);
}
