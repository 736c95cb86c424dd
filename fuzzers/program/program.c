/* A program's memory, symbols and nodes. */
#include "fuzzers/program/program.h"

#include "fuzzers/program/memory.h"
#include "fuzzers/program/text.h"

#include <stdalign.h>
#include <string.h>

const Symbol vocabulary[WORD_COUNT] = {
#define WORD(name, literal) {.text = (literal), .size = sizeof(literal) - 1, .id = WORD_##name},
#include "fuzzers/program/vocabulary.def"
#undef WORD
};

enum {
    CHUNK_SIZE = 128 * 1024,
    FIRST_TABLE_SIZE = 32
};

/* Bytes from `used` on are zero. */
typedef struct Arena {
    struct Arena *older;
    size_t used, size;
    alignas(8) char bytes[];
} Arena;

/* Open addressing, at most half full. */
typedef struct SymbolTable {
    size_t mask;
    const Symbol *slots[];
} SymbolTable;

static Arena *arena_new(Arena *older, size_t size) {
    Arena *arena = must_have(calloc(1, sizeof *arena + size));
    *arena = (Arena){.older = older, .size = size};
    return arena;
}

void *program_alloc(Program *program, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (program->arena->size - program->arena->used < size)
        program->arena = arena_new(program->arena, size > CHUNK_SIZE ? size : CHUNK_SIZE);
    void *memory = program->arena->bytes + program->arena->used;
    program->arena->used += size;
    return memory;
}

void program_reset(Program *program) {
    while (program->arena->older) {
        Arena *newest = program->arena;
        program->arena = newest->older;
        free(newest);
    }
    Arena *arena = program->arena;
    memset(arena->bytes, 0, arena->used);
    arena->used = 0;
    memset(program, 0, sizeof *program);
    program->arena = arena;
    program->symbol_count = WORD_COUNT;
    program->schedule = &vocabulary[WORD_EMPTY];
    program->body = node_new(program, OP_BLOCK);
}

Program *program_new(void) {
    Program *program = must_have(malloc(sizeof *program));
    program->arena = arena_new(NULL, CHUNK_SIZE);
    program_reset(program);
    return program;
}

void program_free(Program *program) {
    program_reset(program);
    free(program->arena);
    free(program);
}

/* The slot that holds the text, or the empty one where it belongs. */
static const Symbol **find_slot(const Symbol **slots, size_t mask, const char *text, size_t size) {
    for (size_t i = hash_bytes(text, size) >> 20;; i++) {
        const Symbol **slot = &slots[i & mask];
        if (!*slot || ((*slot)->size == size && (!size || memcmp((*slot)->text, text, size) == 0)))
            return slot;
    }
}

static const Symbol *find_word(const char *text, size_t size) {
    static const Symbol *slots[8192];
    static bool filled;
    const size_t mask = sizeof slots / sizeof slots[0] - 1;
    _Static_assert(2 * (size_t)WORD_COUNT <= sizeof slots / sizeof slots[0], "the table is too small");
    for (size_t i = 0; !filled && i < WORD_COUNT; i++)
        *find_slot(slots, mask, vocabulary[i].text, vocabulary[i].size) = &vocabulary[i];
    filled = true;
    return *find_slot(slots, mask, text, size);
}

static void grow_symbols(Program *program) {
    const SymbolTable *old = program->symbols;
    size_t size = old ? 2 * (old->mask + 1) : FIRST_TABLE_SIZE;
    SymbolTable *table = program_alloc(program, sizeof *table + size * sizeof(Symbol *));
    table->mask = size - 1;
    for (size_t i = 0; old && i <= old->mask; i++)
        if (old->slots[i])
            *find_slot(table->slots, table->mask, old->slots[i]->text, old->slots[i]->size) = old->slots[i];
    program->symbols = table;
}

const Symbol *program_symbol(Program *program, const char *text, size_t size) {
    const Symbol *word = find_word(text, size);
    if (word)
        return word;
    if (!program->symbols || 2 * (size_t)(program->symbol_count - WORD_COUNT) > program->symbols->mask)
        grow_symbols(program);
    const Symbol **slot = find_slot(program->symbols->slots, program->symbols->mask, text, size);
    if (!*slot) {
        Symbol *symbol = program_alloc(program, sizeof *symbol + size + 1);
        *symbol = (Symbol){
            .text = memcpy(symbol + 1, text, size), .size = (uint32_t)size, .id = program->symbol_count++};
        *slot = symbol;
    }
    return *slot;
}

Node *node_new(Program *program, Op op) {
    Node *node = program_alloc(program, sizeof *node);
    node->op = op;
    return node;
}

Node *node_copy(Program *program, const Node *original) {
    Node *copy = node_new(program, original->op);
    copy->line = original->line;
    if (op_table[original->op].payload < PAYLOAD_BYTES)
        copy->number = original->number;
    else if (original->symbol->id < WORD_COUNT)
        copy->symbol = original->symbol;
    else
        copy->symbol = program_symbol(program, original->symbol->text, original->symbol->size);
    Node **link = &copy->child;
    for (const Node *child = original->child; child; child = child->next) {
        *link = node_copy(program, child);
        link = &(*link)->next;
    }
    return copy;
}
