/* Finds words in a tree as the lifter would spell them: in symbols, and in the ops' spellings. */
#include "fuzzers/generate/avoid.h"

#include "fuzzers/program/tree.h"

#include <string.h>

enum {
    METACLASS_OPERAND = 2
};

static bool is_listed(const char *words, const char *text, size_t size) {
    while (*words) {
        size_t word_size = strcspn(words, " ");
        if (word_size == size && memcmp(words, text, size) == 0)
            return true;
        words += word_size + (words[word_size] == ' ');
    }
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

static bool spells_word(const Node *node, const char *words) {
    const OpInfo *op = &op_table[node->op];
    return holds_word(op->spelling, words) ||
           (op->payload >= PAYLOAD_TEXT && holds_word(node->symbol->text, words));
}

static bool reads_special(const Node *node, const Node *parent) {
    bool is_target = parent->op == OP_DELETE || (parent->op == OP_ASSIGN && node != parent->child);
    if (is_target || (node->op != OP_ATTR && node->op != OP_CALL_METHOD && node->op != OP_GETATTR))
        return false;
    const Node *name = node->op == OP_GETATTR ? node_child(node, 1) : node;
    return op_table[name->op].payload >= PAYLOAD_TEXT && strncmp(name->symbol->text, "__", 2) == 0;
}

/* Prunes the blocks under the node, and says whether what is left outside them holds a word. */
static bool prune(Program *program, Node *node, const char *words) {
    if (node->op == OP_CLASS && holds_word("metaclass", words))
        list_replace(&node_child(node, METACLASS_OPERAND - 1)->next, node_new(program, OP_ABSENT));
    bool found = spells_word(node, words);
    for (Node **link = &node->child; *link;) {
        bool in_child =
            prune(program, *link, words) || (strstr(words, "x.__special__") && reads_special(*link, node));
        if (in_child && node->op == OP_BLOCK) {
            list_remove(link);
        } else {
            found |= in_child;
            link = &(*link)->next;
        }
    }
    return found;
}

void program_avoid(Program *program, const char *words) {
    prune(program, program->body, words);
}
