/* The table of interned strs. It owns none of them: a str leaves it when it dies. Buckets are chained through
 * the strs, so adding one needs no memory, and the bucket array comes straight from libc, so it never shows
 * in the count of live blocks. The shared strs are interned without being in it. */
#include "types/text/str.h"

#include <stdlib.h>

static ObjStr *first_buckets[1024];
OBJ_STATIC_MUTEX(mutex);

static struct {
    ObjStr **buckets;
    size_t bucket_count; /* a power of two */
    size_t count;
    uint64_t last_id;
} table = {.buckets = first_buckets,
           .bucket_count = OBJ_ARRAY_LENGTH(first_buckets),
           .last_id = OBJ_SHARED_STR_COUNT};

static void push(ObjStr **buckets, size_t bucket_count, ObjStr *str) {
    ObjStr **bucket = &buckets[(size_t)str->hash & (bucket_count - 1)];
    str->next_interned = *bucket;
    *bucket = str;
}

/* If there is no memory for this, the chains just grow longer. */
static void try_to_grow(void) {
    size_t bucket_count = 4 * table.bucket_count;
    ObjStr **buckets = calloc(bucket_count, sizeof *buckets);
    if (!buckets)
        return;
    for (size_t i = 0; i < table.bucket_count; i++) {
        for (ObjStr *str = table.buckets[i], *next; str; str = next) {
            next = str->next_interned;
            push(buckets, bucket_count, str);
        }
    }
    if (table.buckets != first_buckets)
        free(table.buckets);
    table.buckets = buckets;
    table.bucket_count = bucket_count;
}

static void add(ObjStr *str) {
    if (++table.count > table.bucket_count)
        try_to_grow();
    obj_allow_try_retain(&str->head);
    str->intern_id = ++table.last_id;
    push(table.buckets, table.bucket_count, str);
}

/* The link that leads to the equal str, or else the NULL that ends its chain. */
static ObjStr **find_link(Obj *text) {
    ObjHash hash = obj_str_hash(text);
    ObjStr **link = &table.buckets[(size_t)hash & (table.bucket_count - 1)];
    while (*link && !((*link)->hash == hash && obj_str_equal(&(*link)->head, text)))
        link = &(*link)->next_interned;
    return link;
}

Obj *obj_str_find_interned(Obj *text) {
    const ObjStr *str = obj_as_str(text);
    if (str->length <= 1 && str->width == 1)
        return obj_str_from_chars(str->data, 1, str->length);
    return (Obj *)*find_link(text);
}

/* Once the id is gone, a dying str may be freed. */
static void remove_from_table(Obj *text) {
    ObjStr **link = find_link(text);
    assert(*link == obj_as_str(text));
    *link = obj_as_str(text)->next_interned;
    table.count--;
    obj_as_str(text)->intern_id = 0;
}

void obj_str_unintern(Obj *text) {
    OBJ_GUARDED_UNSEEN(&mutex);
    if (obj_str_intern_id(text) != 0)
        remove_from_table(text);
}

/* NULL if the text itself is now the interned one. It takes the place of one that is dying. */
static ObjRef find_or_add(Obj *text) {
    OBJ_GUARDED_UNSEEN(&mutex);
    Obj *found = obj_str_find_interned(text);
    ObjRef interned = found ? obj_try_retain_unseen(found) : NULL;
    if (found && !interned)
        remove_from_table(found);
    if (!interned)
        add(obj_as_str(text));
    return interned;
}

void obj_str_intern(ObjRef *text) {
    if ((*text)->type != &obj_str_type || obj_str_intern_id(*text) != 0)
        return;
    ObjRef interned = find_or_add(*text);
    if (interned)
        obj_replace(text, interned);
}

/* A static str for ASCII text, which it does not copy. */
static ObjStr view_of(const char *text) {
    ObjStr view = obj_empty_str_object;
    view.data = (char *)text;
    view.length = (ObjSize)strlen(text);
    view.hash = -1;
    return view;
}

static ObjRef find_ascii(const char *text) {
    ObjStr wanted = view_of(text);
    if (obj_chars_bits(text, 1, wanted.length) >= 0x80)
        return NULL;
    OBJ_GUARDED_UNSEEN(&mutex);
    Obj *found = obj_str_find_interned(&wanted.head);
    return found ? obj_try_retain_unseen(found) : NULL;
}

ObjRef obj_str_new_interned(const char *text) {
    ObjRef name = find_ascii(text);
    if (!name && (name = obj_str_new(text)))
        obj_str_intern(&name);
    return name;
}

Obj *obj_static_name(const char *text) {
    ObjStr wanted = view_of(text);
    OBJ_GUARDED_UNSEEN(&mutex);
    Obj *interned = obj_str_find_interned(&wanted.head);
    if (interned && obj_as_str(interned)->is_static)
        return interned;
    /* A mortal one gives way: making it immortal instead would turn it into a leak. */
    if (interned)
        remove_from_table(interned);
    ObjStr *name = malloc(sizeof *name);
    if (!name)
        abort();
    *name = wanted;
    add(name);
    return &name->head;
}
