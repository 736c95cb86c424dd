/* Two causes can share a quick key, and the frequent one must not hide the other.
 *
 * Triage explains each program that it is given by the reduced form: the ops and special names that stayed
 * are what that cause needs. A later program with the same key that lacks one of them may have another cause,
 * so it is handed over too. */
#include "fuzzers/triage/familiar.h"

#include "fuzzers/program/codec.h"
#include "fuzzers/program/file.h"
#include "fuzzers/program/memory.h"

#include <stdio.h>
#include <string.h>

enum {
    INGREDIENT_WORDS = (OP_COUNT + WORD_COUNT + 63) / 64
};

/* A bit for each op, then for each word of the vocabulary. */
typedef struct Ingredients {
    uint64_t bits[INGREDIENT_WORDS];
} Ingredients;

typedef struct Key {
    char *text;
    bool waiting;
    Buffer explanations; /* of Ingredients */
    struct Key *next;
} Key;

static Key *key_named(const char *text) {
    static Key *keys;
    Key **link = &keys;
    while (*link && strcmp((*link)->text, text) != 0)
        link = &(*link)->next;
    if (!*link) {
        *link = must_have(calloc(1, sizeof(Key)));
        (*link)->text = must_have(strdup(text));
    }
    return *link;
}

static void add_bit(Ingredients *ingredients, unsigned bit) {
    ingredients->bits[bit / 64] |= UINT64_C(1) << bit % 64;
}

/* Plumbing and plain names are left out: any other would do as well. */
static void add_ingredients(Ingredients *ingredients, const Node *node) {
    if (op_table[node->op].family != FAMILY_NONE)
        add_bit(ingredients, node->op);
    if (op_table[node->op].payload >= PAYLOAD_BYTES && node->symbol->id < WORD_COUNT &&
        (node->op == OP_CALL_METHOD || node->op == OP_BUILTIN || node->symbol->text[0] == '_'))
        add_bit(ingredients, OP_COUNT + node->symbol->id);
    for (const Node *child = node->child; child; child = child->next)
        add_ingredients(ingredients, child);
}

static bool contains(const Ingredients *whole, const Ingredients *part) {
    for (size_t i = 0; i < INGREDIENT_WORDS; i++)
        if (part->bits[i] & ~whole->bits[i])
            return false;
    return true;
}

static const char *path_of(const char *folder, unsigned number, const char *suffix) {
    static Buffer path;
    path.size = 0;
    buffer_printf(&path, "%s/%u.%s", folder, number, suffix);
    return buffer_string(&path);
}

static Ingredients ingredients_in(const char *path) {
    Ingredients ingredients = {0};
    Program *program = program_new();
    if (program_load(program, path))
        add_ingredients(&ingredients, program->body);
    program_free(program);
    return ingredients;
}

/* They are numbered from 0, and each one's key is written last. */
void familiar_read_explanations(const char *folder) {
    static unsigned number;
    for (FILE *file; folder && (file = fopen(path_of(folder, number, "key"), "rb")); number++) {
        char text[1024];
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
        /* A reduction may bring in simpler ops, which the cause does not need. */
        Ingredients needed = ingredients_in(path_of(folder, number, "reduced")),
                    original = ingredients_in(path_of(folder, number, "original"));
        for (size_t i = 0; i < INGREDIENT_WORDS; i++)
            needed.bits[i] &= original.bits[i];
        Key *key = key_named(text);
        key->waiting = false;
        buffer_bytes(&key->explanations, &needed, sizeof needed);
    }
}

bool familiar_has(const char *text, const Program *program) {
    const Key *key = key_named(text);
    if (key->waiting)
        return true;
    Ingredients present = {0};
    add_ingredients(&present, program->body);
    const Ingredients *explanations = (const void *)key->explanations.data;
    for (size_t i = 0; i < key->explanations.size / sizeof *explanations; i++)
        if (contains(&present, &explanations[i]))
            return true;
    return false;
}

void familiar_await(const char *key) {
    key_named(key)->waiting = true;
}
