#include "fuzzers/module/breed/knowledge.h"

#include "fuzzers/program/codec.h"
#include "fuzzers/program/text.h"
#include "fuzzers/program/tree.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    IS_TYPE = MOST_ENTRIES, /* marks a type's number in the index */
    FAULTS_TOLERATED = 3
};

Knowledge *knowledge;

bool knowledge_open(int file) {
    if (ftruncate(file, sizeof *knowledge) != 0)
        return false;
    knowledge = mmap(NULL, sizeof *knowledge, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return knowledge != MAP_FAILED;
}

/* ---- Types and entries ---- */

static uint64_t key_of(unsigned owner, unsigned kind, const char *name) {
    return mix(hash_bytes(name, strlen(name)), owner << 8 | kind);
}

static uint16_t *index_at(uint64_t key) {
    return &knowledge->index[key % COUNT_OF(knowledge->index)];
}

static void publish(uint64_t key, uint16_t number) {
    while (!__sync_bool_compare_and_swap(index_at(key), 0, number))
        key++;
}

static unsigned owner_of(const Entry *entry) {
    return entry->kind == ENTRY_FUNCTION ? 0 : entry->type;
}

void type_publish(const Type *type) {
    publish(key_of(0, UINT8_MAX, type->name), IS_TYPE | type_number(type));
}

void entry_publish(const Entry *entry) {
    publish(key_of(owner_of(entry), entry->kind, entry->name), (uint16_t)entry_number(entry));
}

Type *type_named(const char *name) {
    for (uint64_t key = key_of(0, UINT8_MAX, name); *index_at(key); key++) {
        Type *type = type_at(*index_at(key) ^ IS_TYPE);
        if (type && strcmp(type->name, name) == 0)
            return type;
    }
    return NULL;
}

Entry *entry_named(const Type *owner, EntryKind kind, const char *name) {
    for (uint64_t key = key_of(type_number(owner), kind, name); *index_at(key); key++) {
        Entry *entry = &knowledge->entries[*index_at(key) % MOST_ENTRIES];
        if (entry->kind == kind && owner_of(entry) == type_number(owner) && strcmp(entry->name, name) == 0)
            return entry;
    }
    return NULL;
}

Entry *member_named(const Type *type, EntryKind kind, const char *name) {
    for (int depth = 0; type && depth < LONGEST_LINEAGE; type = type_at(type->base), depth++) {
        Entry *entry = entry_named(type, kind, name);
        if (entry)
            return entry;
    }
    return NULL;
}

Entry *random_member_of(const Type *first, Random *random) {
    const Type *type = first;
    Entry *chosen = NULL;
    unsigned count = 0;
    for (int depth = 0; type && depth < LONGEST_LINEAGE; type = type_at(type->base), depth++) {
        count += type->entry_count;
        if (random_below(random, count) < type->entry_count)
            chosen =
                &knowledge
                     ->entries[(type->first_entry + random_below(random, type->entry_count)) % MOST_ENTRIES];
    }
    bool is_shunned = chosen && (chosen->is_slow || chosen->plain_faults > 1);
    return is_shunned && random_percent(random, 90) ? random_member_of(first, random) : chosen;
}

/* Returns the first of the positions, or 0 if they do not fit. */
static uint32_t reserve(uint32_t *used, uint32_t count, size_t limit) {
    for (uint32_t before; (before = __atomic_load_n(used, __ATOMIC_RELAXED)) + count < limit;)
        if (__sync_bool_compare_and_swap(used, before, before + count))
            return before + 1;
    return 0;
}

Type *type_add(void) {
    return type_at((uint16_t)reserve(&knowledge->type_count, 1, MOST_TYPES));
}

Entry *entries_add(uint32_t count) {
    uint32_t first = reserve(&knowledge->entry_count, count, MOST_ENTRIES);
    return first ? &knowledge->entries[first] : NULL;
}

/* The type whose code a call of this one runs. */
static const Type *initializer_of(const Type *type) {
    const Entry *init = type->entry_count ? NULL : member_named(type, ENTRY_METHOD, "__init__");
    return init ? type_at(init->type) : type;
}

void entry_label(const Entry *entry, char *label, size_t room) {
    const Type *type = type_at(entry->type);
    if (!type)
        snprintf(label, room, "%s", entry->name);
    else if (entry->kind == ENTRY_FUNCTION)
        snprintf(label, room, "%s.__init__", initializer_of(type)->name);
    else if (entry->kind == ENTRY_USE)
        snprintf(label, room, "%s(%s)", entry->name, type->name);
    else
        snprintf(label, room, "%s%s.%s%s", entry->kind == ENTRY_DELETE ? "del " : "", type->name, entry->name,
                 entry->kind == ENTRY_SET ? " = ..." : "");
}

/* ---- What has been seen ---- */

bool is_new(uint64_t feature) {
    uint8_t *byte = &knowledge->seen[feature / 8 % sizeof knowledge->seen], bit = 1 << feature % 8;
    if (*byte & bit)
        return false;
    *byte |= bit;
    return true;
}

static uint8_t *faults_of(const Entry *entry, uint64_t way) {
    return &knowledge->faults[mix(entry_number(entry), way) % sizeof knowledge->faults];
}

void note_fault(const Entry *entry, uint64_t way, unsigned weight) {
    uint8_t *faults = faults_of(entry, way);
    *faults = *faults + weight < UINT8_MAX ? (uint8_t)(*faults + weight) : UINT8_MAX;
}

bool is_avoided(const Entry *entry, uint64_t way, Random *random) {
    unsigned excess = *faults_of(entry, way);
    if (excess < FAULTS_TOLERATED)
        return false;
    excess -= FAULTS_TOLERATED - 2;
    return random_below(random, excess * excess * excess) != 0;
}

/* ---- Shelves ---- */

static uint32_t most_dispensable(const Shelf *shelf, uint32_t new_tag, Random *random) {
    uint32_t chosen = 0, highest = 0;
    for (uint32_t i = 0; i < SHELF_SIZE; i++) {
        uint32_t alike = shelf->examples[i].tag == new_tag;
        for (uint32_t j = 0; j < SHELF_SIZE; j++)
            alike += shelf->examples[j].tag == shelf->examples[i].tag;
        uint32_t score = alike << 16 | (shelf->examples[i].size + random_below(random, 300));
        chosen = score > highest ? i : chosen;
        highest = score > highest ? score : highest;
    }
    return chosen;
}

void shelf_put(Shelf *shelf, const Buffer *encoded, uint64_t tag, Random *random) {
    if (encoded->size > LONGEST_EXAMPLE)
        return;
    uint32_t count = shelf->count;
    uint32_t position = count < SHELF_SIZE ? count : most_dispensable(shelf, (uint32_t)tag, random);
    struct Example example = shelf->examples[position];
    /* Each example is bred from another, so they would grow without end. */
    if (count >= SHELF_SIZE && encoded->size > example.size &&
        random_percent(random, example.tag == (uint32_t)tag ? 75 : 25))
        return;
    if (example.room < encoded->size) {
        example.room = (uint16_t)(encoded->size + encoded->size / 2);
        example.offset = reserve(&knowledge->bytes_used, example.room, sizeof knowledge->bytes);
    }
    if (!example.offset || example.offset + encoded->size > sizeof knowledge->bytes)
        return;
    example.size = (uint16_t)encoded->size;
    example.tag = (uint32_t)tag;
    memcpy(knowledge->bytes + example.offset, encoded->data, encoded->size);
    shelf->examples[position] = example;
    shelf->count = count < SHELF_SIZE ? count + 1 : SHELF_SIZE;
}

void shelf_shorten(Shelf *shelf, uint32_t position, const Buffer *encoded) {
    struct Example *example = &shelf->examples[position];
    if (encoded->size < example->size && example->offset + encoded->size <= sizeof knowledge->bytes) {
        memcpy(knowledge->bytes + example->offset, encoded->data, encoded->size);
        example->size = (uint16_t)encoded->size;
    }
}

bool shelf_take(const Shelf *shelf, uint32_t position, Program *program) {
    if (position >= shelf->count)
        return false;
    struct Example example = shelf->examples[position % SHELF_SIZE];
    if ((size_t)example.offset + example.size > sizeof knowledge->bytes)
        return false;
    program_decode(program, knowledge->bytes + example.offset, example.size);
    return program->body->child != NULL;
}
