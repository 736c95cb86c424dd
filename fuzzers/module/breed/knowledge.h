/* What is known of the subject: its types, their operations, and example programs that reach them.
 *
 * It lies in one file that all runners map, so it outlasts their crashes and the run. They write to it
 * without locks, since one may die at any moment. That is safe because a record is filled before it is
 * published, the counts only steer, and any bytes decode to a valid program. */
#ifndef OBJFUZZ_KNOWLEDGE_H
#define OBJFUZZ_KNOWLEDGE_H

#include "fuzzers/generate/random.h"
#include "fuzzers/program/buffer.h"
#include "fuzzers/program/program.h"

enum {
    MOST_TYPES = 2048,
    MOST_ENTRIES = 1 << 15,
    LONGEST_NAME = 96,
    LONGEST_EXAMPLE = 1024,
    SHELF_SIZE = 16,
    LONGEST_LINEAGE = 16,
    ANY_ARITY = 255
};

/* A sample of example programs. The last statement of each is the one that it is an example of. */
typedef struct Shelf {
    uint32_t count;
    struct Example {
        uint32_t offset;
        uint16_t size, room;
        uint32_t tag; /* what it is an example of */
    } examples[SHELF_SIZE];
} Shelf;

typedef enum EntryKind {
    ENTRY_FUNCTION, /* or a type's constructor. Its name is its path. */
    ENTRY_METHOD,   /* slots too, by their special names */
    ENTRY_GET,
    ENTRY_SET,
    ENTRY_DELETE,
    ENTRY_USE /* a function of Python's, such as `copy.copy`, that is given an instance */
} EntryKind;

/* A way into the subject's code. */
typedef struct Entry {
    char name[LONGEST_NAME];
    char parameters[2 * LONGEST_NAME]; /* the names that can be keywords, each before a space */
    uint16_t type;                     /* its owner, or what it constructs; 0 for none */
    uint8_t kind;
    uint8_t least, most;                    /* positional arguments */
    uint16_t refused_counts;                /* a bit for each number of them that it has complained of */
    bool refuses_keywords, checks_keywords; /* all of them, or those that it does not know */
    bool gives_data;                        /* text or bytes, which a neighbour may be able to read */
    bool is_native;                         /* and not Python code in front of the subject's */
    bool mutates;                           /* it has changed its receiver's fields */
    bool releases;                          /* and freed memory in doing so */
    bool is_slow;                           /* so it is left out of other entries' programs */
    uint8_t plain_faults; /* with no hook; likewise, or its fault would be found again under their names */
    uint32_t calls, successes, hooks;
    uint32_t disturbances; /* the ways in which its hooks have freed memory under it */
    uint64_t microseconds; /* spent on it */
    Shelf working, failing, hooked, disturbed;
} Entry;

typedef struct Type {
    char name[LONGEST_NAME];
    char path[LONGEST_NAME]; /* empty if no module has a name for it */
    uint16_t base;           /* 0 unless it is the subject's too */
    uint16_t first_entry, entry_count;
    bool is_constructed; /* a call of it has succeeded */
    bool is_mutable;     /* one of its operations releases memory */
    Shelf makers;        /* whose last statement is a variable that holds an instance */
} Type;

/* Position 0 of both tables is unused. */
typedef struct Knowledge {
    uint32_t type_count, entry_count, bytes_used;
    Type types[MOST_TYPES];
    Entry entries[MOST_ENTRIES];
    uint16_t index[4 * MOST_ENTRIES];
    uint8_t faults[1 << 18];
    uint8_t seen[1 << 21];
    uint8_t bytes[48 << 20];
} Knowledge;

extern Knowledge *knowledge;

/* Returns false, with errno, if the file cannot be mapped. */
bool knowledge_open(int file);

/* These give NULL if there is none. */
Type *type_named(const char *name);
Entry *entry_named(const Type *owner, EntryKind kind, const char *name);
/* The same, with inheritance. */
Entry *member_named(const Type *type, EntryKind kind, const char *name);
Entry *random_member_of(const Type *type, Random *random);

/* These give blank records, or NULL if the table is full. Nobody finds one until it is published. */
Type *type_add(void);
Entry *entries_add(uint32_t count);
void type_publish(const Type *type);
void entry_publish(const Entry *entry);

static inline Type *type_at(uint16_t number) {
    return number && number < MOST_TYPES ? &knowledge->types[number] : NULL;
}

static inline uint16_t type_number(const Type *type) {
    return type ? (uint16_t)(type - knowledge->types) : 0;
}

static inline uint64_t entry_number(const Entry *entry) {
    return (uint64_t)(entry - knowledge->entries);
}

/* Such as `Box.get` or `del Box.item`. */
void entry_label(const Entry *entry, char *label, size_t room);

static inline uint64_t mix(uint64_t one, uint64_t other) {
    return random_bits(&(Random){one * 0x9e3779b97f4a7c15 + other});
}

/* Keeps features of different meanings apart. */
typedef enum FeatureKind {
    FEATURE_OUTCOME,
    FEATURE_ARGUMENT,
    FEATURE_HOOK,
    FEATURE_HOOK_PLACE,
    FEATURE_MAKER,
    FEATURE_EDGE,
    FEATURE_HARM,
    FEATURE_DEPTH
} FeatureKind;

static inline uint64_t feature(FeatureKind kind, const Entry *entry, uint64_t what) {
    return mix(mix(kind, entry ? entry_number(entry) : 0), what);
}

/* True the first time that any runner asks. */
bool is_new(uint64_t feature);

/* A way of attacking an entry that keeps failing is tried ever more seldom. */
void note_fault(const Entry *entry, uint64_t way, unsigned weight);
bool is_avoided(const Entry *entry, uint64_t way, Random *random);

/* A full shelf gives up an example of its commonest tag, so that it stays varied. */
void shelf_put(Shelf *shelf, const Buffer *encoded, uint64_t tag, Random *random);
void shelf_shorten(Shelf *shelf, uint32_t position, const Buffer *encoded);
/* Decodes one. Returns false if there is none. */
bool shelf_take(const Shelf *shelf, uint32_t position, Program *program);

#endif
