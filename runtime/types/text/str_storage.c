/* Making and reading strs. As in CPython, the empty str is always the shared one, and a single Latin-1
 * character is shared unless it was made by filling the result of obj_str_alloc. */
#include "types/numbers/hash.h"
#include "types/text/str.h"
#include "types/text/unicode.h"
#include "types/text/writer.h"

/* ---- Runs of code points ---- */

void obj_chars_copy(void *target, int target_width, const void *source, int source_width, ObjSize count) {
    if (target_width == source_width) {
        memcpy(target, source, (size_t)count * source_width);
        return;
    }
    for (ObjSize i = 0; i < count; i++)
        obj_chars_set(target, target_width, i, obj_chars_get(source, source_width, i));
}

/* Works a word at a time, then folds the word's lanes together. */
uint32_t obj_chars_bits(const void *data, int width, ObjSize count) {
    uint64_t bits = 0, word;
    ObjSize size = count * width, at = 0;
    for (; at + (ObjSize)sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)data + at, sizeof word);
        bits |= word;
    }
    for (; at < size; at += width)
        bits |= obj_chars_get((const char *)data + at, width, 0);
    bits |= bits >> 32;
    if (width == 4)
        return (uint32_t)bits;
    bits |= (uint32_t)bits >> 16;
    return width == 2 ? (uint16_t)bits : (uint8_t)(bits | bits >> 8);
}

/* ---- The shared strs. Each is interned, under an id of its own. ---- */

ObjStr obj_empty_str_object = {
    .head = OBJ_STATIC_HEAD(&obj_str_type),
    .data = "",
    .width = 1,
    .is_ascii = true,
    .is_static = true,
    .intern_id = OBJ_SHARED_STR_COUNT,
};

typedef struct Latin1Str {
    ObjStr str;
    uint8_t text[2];
    char utf8[3];
} Latin1Str;

static Latin1Str latin1_strs[256];

void obj_make_shared_strs(void) {
    for (uint32_t code_point = 0; code_point < OBJ_ARRAY_LENGTH(latin1_strs); code_point++) {
        Latin1Str *shared = &latin1_strs[code_point];
        shared->str = obj_empty_str_object;
        shared->str.length = 1;
        shared->str.hash = -1;
        shared->str.data = shared->text;
        shared->str.utf8 = shared->utf8;
        shared->str.is_ascii = code_point < 0x80;
        shared->str.intern_id = 1 + code_point;
        shared->text[0] = (uint8_t)code_point;
        obj_utf8_encode(shared->utf8, code_point);
    }
}

static ObjRef latin1_str(uint32_t code_point) {
    return &latin1_strs[code_point].str.head;
}

/* ---- Constructors ---- */

static void set_fields(ObjStr *str, void *data, ObjSize length, int width, bool is_ascii) {
    *str = (ObjStr){
        .head = str->head, .length = length, .hash = -1, .data = data, .width = width, .is_ascii = is_ascii};
}

ObjRef obj_str_alloc(ObjSize length, uint32_t bits) {
    if (length == 0)
        return OBJ_EMPTY_STR;
    if (length > OBJ_STR_MAX_LENGTH)
        return obj_raise_no_memory();
    int width = bits <= 0xFF ? 1 : bits <= 0xFFFF ? 2 : 4;
    ObjRef text = obj_new_plain(&obj_str_type, sizeof(ObjStr) + (size_t)(length + 1) * width);
    if (!text)
        return NULL;
    ObjStr *str = obj_as_str(text);
    set_fields(str, str + 1, length, width, bits < 0x80);
    obj_chars_set(str->data, width, length, 0);
    return text;
}

static ObjRef new_str(const void *data, int width, ObjSize length, uint32_t bits) {
    ObjRef text = obj_str_alloc(length, bits);
    if (text && length > 0)
        obj_chars_copy(obj_as_str(text)->data, obj_as_str(text)->width, data, width, length);
    return text;
}

ObjRef obj_str_from_bits(const void *data, int width, ObjSize length, uint32_t bits) {
    if (length == 1 && bits <= 0xFF)
        return latin1_str(obj_chars_get(data, width, 0));
    return new_str(data, width, length, bits);
}

ObjRef obj_str_from_chars(const void *data, int width, ObjSize length) {
    return obj_str_from_bits(data, width, length, obj_chars_bits(data, width, length));
}

ObjRef obj_str_from_char(uint32_t code_point) {
    return obj_str_from_bits(&code_point, sizeof code_point, 1, code_point);
}

ObjRef obj_str_from_utf8(const char *text, size_t size) {
    if (obj_chars_bits(text, 1, (ObjSize)size) < 0x80)
        return obj_str_from_bits(text, 1, (ObjSize)size, 0);
    ObjWriter writer;
    obj_writer_init(&writer);
    obj_writer_utf8(&writer, text, (ObjSize)size);
    return obj_writer_finish(&writer);
}

ObjRef obj_str_new(const char *text) {
    return obj_str_from_utf8(text, strlen(text));
}

ObjRef obj_str_copy(const Obj *text) {
    const ObjStr *str = obj_as_str(text);
    return new_str(str->data, str->width, str->length, obj_str_bits(text));
}

ObjRef obj_str_exact(Obj *text) {
    return text->type == &obj_str_type ? obj_retain(text) : obj_str_copy(text);
}

ObjRef obj_str_substring(Obj *text, ObjSize start, ObjSize end) {
    const ObjStr *str = obj_as_str(text);
    assert(0 <= start && start <= end && end <= str->length);
    if (end - start == str->length)
        return obj_str_exact(text);
    return obj_str_from_chars((const char *)str->data + start * str->width, str->width, end - start);
}

ObjRef obj_str_concat(Obj *left, Obj *right) {
    const ObjStr *a = obj_as_str(left), *b = obj_as_str(right);
    if (left == OBJ_EMPTY_STR || right == OBJ_EMPTY_STR)
        return obj_str_exact(left == OBJ_EMPTY_STR ? right : left);
    ObjRef text = obj_str_alloc(a->length + b->length, obj_str_bits(left) | obj_str_bits(right));
    if (text && text != OBJ_EMPTY_STR) {
        ObjStr *sum = obj_as_str(text);
        obj_chars_copy(sum->data, sum->width, a->data, a->width, a->length);
        obj_chars_copy((char *)sum->data + a->length * sum->width, sum->width, b->data, b->width, b->length);
    }
    return text;
}

/* The text is allocated first, so that no finalizer can meet an instance without any. */
ObjRef obj_str_new_subclass(ObjType *type, const Obj *text) {
    const ObjStr *str = obj_as_str(text);
    size_t size = (size_t)(str->length + 1) * str->width;
    void *data = obj_memory_alloc(size);
    if (!data)
        return NULL;
    ObjRef instance = obj_generic_alloc(type, 0);
    if (instance)
        set_fields(obj_as_str(instance), memcpy(data, str->data, size), str->length, str->width,
                   str->is_ascii);
    else
        obj_memory_free(data);
    return instance;
}

/* ---- Readers ---- */

ObjSize obj_str_length(const Obj *text) {
    return obj_as_str(text)->length;
}

const void *obj_str_data(const Obj *text, int *width) {
    *width = obj_as_str(text)->width;
    return obj_as_str(text)->data;
}

ObjHash obj_str_compute_hash(Obj *text) {
    ObjStr *str = obj_as_str(text);
    ObjHash hash = obj_hash_bytes(str->data, (size_t)str->length * str->width);
    str->hash = hash;
    return hash;
}

int obj_str_order(const Obj *left, const Obj *right) {
    const ObjStr *a = obj_as_str(left), *b = obj_as_str(right);
    ObjSize common = a->length < b->length ? a->length : b->length;
    int order = 0;
    if (a->width == 1 && b->width == 1) {
        order = memcmp(a->data, b->data, (size_t)common);
    } else {
        for (ObjSize i = 0; order == 0 && i < common; i++)
            order = (int)obj_str_char(left, i) - (int)obj_str_char(right, i);
    }
    return order != 0 ? order : (a->length > b->length) - (a->length < b->length);
}

int obj_str_is_identifier(const Obj *text) {
    if (!obj_unicode_starts_identifier(obj_str_char(text, 0)))
        return false;
    for (ObjSize i = 1; i < obj_str_length(text); i++) {
        if (!obj_unicode_continues_identifier(obj_str_char(text, i)))
            return false;
    }
    return true;
}
