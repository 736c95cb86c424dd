/* Between str and bytes, by the three codecs that CPython has built in. Any other codec is unsupported, and
 * so is any error handler but "strict", though only once there is an error to handle. */
#include "protocols/keywords.h"
#include "types/exceptions/exception.h"
#include "types/text/text.h"
#include "types/text/unicode.h"

typedef struct Codec {
    const char *name;
    uint32_t limit;           /* the first code point that it cannot encode */
    const char *out_of_range; /* the reason that an error gives */
} Codec;

static const Codec utf8 = {
    .name = "utf-8", .limit = OBJ_MAX_CHAR + 1, .out_of_range = "surrogates not allowed"};
static const Codec ascii = {.name = "ascii", .limit = 0x80, .out_of_range = "ordinal not in range(128)"};
static const Codec latin1 = {.name = "latin-1", .limit = 0x100, .out_of_range = "ordinal not in range(256)"};

/* ---- Names ---- */

const char *obj_codec_name(Obj *name) {
    ObjSize size;
    const char *text = obj_str_utf8(name, &size);
    if (text && strlen(text) != (size_t)size) {
        obj_raise(&obj_exc_ValueError, "embedded null character");
        return NULL;
    }
    return text;
}

static const char *name_argument(const char *what, Obj *argument) {
    return obj_check_str_argument(what, argument) < 0 ? NULL : obj_codec_name(argument);
}

int obj_codec_arguments(const ObjType *type, Obj *const *args, ObjSize count, const ObjKeywords *keywords,
                        Obj **source, ObjCodecNames *names) {
    bool is_str = type == &obj_str_type;
    ObjSignature signature = {
        type->name,
        .names = {is_str ? OBJ_NAME(object) : OBJ_NAME(source), OBJ_NAME(encoding), OBJ_NAME(errors)},
        .positional = 3};
    Obj *given[3];
    if (obj_parse_arguments(&signature, args, count, keywords, given) < 0)
        return -1;
    *source = given[0];
    *names = (ObjCodecNames){0};
    const char *what = is_str ? "str() argument 'encoding'" : "bytes() argument 'encoding'";
    if (given[1] && !(names->encoding = name_argument(what, given[1])))
        return -1;
    what = is_str ? "str() argument 'errors'" : "bytes() argument 'errors'";
    return given[2] && !(names->errors = name_argument(what, given[2])) ? -1 : 0;
}

static const char *skip_punctuation(const char *name) {
    while (*name && !strchr("abcdefghijklmnopqrstuvwxyz0123456789.", obj_ascii_lower(*name)))
        name++;
    return name;
}

/* Case is ignored, and so is punctuation at either end. Any run of it inside stands for one underscore. */
static bool is_spelling_of(const char *name, const char *spelling) {
    for (name = skip_punctuation(name); *spelling; spelling++) {
        const char *next_word = skip_punctuation(name);
        if (*spelling == '_' ? next_word == name : obj_ascii_lower(*name) != *spelling)
            return false;
        name = *spelling == '_' ? next_word : name + 1;
    }
    return *skip_punctuation(name) == '\0';
}

static const Codec *find_codec(const char *name) {
    static const struct {
        const char *spelling;
        const Codec *codec;
    } known[] = {
        {"utf_8", &utf8},     {"utf8", &utf8},     {"ascii", &ascii},       {"us_ascii", &ascii},
        {"latin_1", &latin1}, {"latin1", &latin1}, {"iso_8859_1", &latin1}, {"iso8859_1", &latin1},
    };
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(known); i++) {
        if (is_spelling_of(name, known[i].spelling))
            return known[i].codec;
    }
    obj_raise_unsupported("an encoding other than utf-8, ascii or latin-1");
    return NULL;
}

static int require_strict(const char *errors) {
    if (!errors || strcmp(errors, "strict") == 0)
        return 0;
    obj_raise_unsupported("a codec error handler other than strict");
    return -1;
}

/* ---- Decoding ---- */

static ObjRef raise_undecodable(const Codec *codec, const Obj *bytes, ObjSize start, ObjUtf8Step step) {
    ObjRef copy = obj_bytes_new(obj_bytes_buffer(bytes), (size_t)obj_var_size(bytes));
    if (copy) {
        obj_raise_unicode_error(&obj_exc_UnicodeDecodeError, codec->name, copy, start, start + step.size,
                                step.fault);
        obj_decref(copy);
    }
    return NULL;
}

static ObjRef decode_bytes(const Codec *codec, const Obj *bytes, const char *errors) {
    ObjSize size;
    const char *data = obj_bytes_data(bytes, &size);
    if (codec == &latin1)
        return obj_str_from_chars(data, 1, size);
    for (ObjSize at = 0; at < size;) {
        ObjUtf8Step step = obj_utf8_decode(data + at, size - at, false);
        if (step.code_point >= codec->limit)
            step = (ObjUtf8Step){.size = 1, .fault = codec->out_of_range};
        if (step.fault)
            return require_strict(errors) < 0 ? NULL : raise_undecodable(codec, bytes, at, step);
        at += step.size;
    }
    return obj_str_from_utf8(data, (size_t)size);
}

ObjRef obj_decode(Obj *source, const ObjCodecNames *names) {
    if (obj_is_str(source))
        return obj_raise(&obj_exc_TypeError, "decoding str is not supported");
    int is_bytes = obj_is_bytes_like(source);
    if (is_bytes < 0)
        return NULL;
    if (!is_bytes)
        return obj_raise(&obj_exc_TypeError, "decoding to str: need a bytes-like object, %.80s found",
                         source->type->name);
    if (obj_var_size(source) == 0)
        return OBJ_EMPTY_STR;
    const Codec *codec = find_codec(names->encoding ? names->encoding : "utf-8");
    return codec ? decode_bytes(codec, source, names->errors) : NULL;
}

/* ---- Encoding ---- */

static bool can_encode(const Codec *codec, uint32_t code_point) {
    return code_point < codec->limit && !obj_unicode_is_surrogate(code_point);
}

/* The error covers the whole first run of code points that the codec refuses. */
static int check_encodable(const Codec *codec, Obj *text, const char *errors) {
    ObjSize length = obj_str_length(text), start = 0;
    while (start < length && can_encode(codec, obj_str_char(text, start)))
        start++;
    if (start == length)
        return 0;
    ObjSize end = start + 1;
    while (end < length && !can_encode(codec, obj_str_char(text, end)))
        end++;
    if (require_strict(errors) == 0)
        obj_raise_unicode_error(&obj_exc_UnicodeEncodeError, codec->name, text, start, end,
                                codec->out_of_range);
    return -1;
}

static ObjSize utf8_size(const Obj *text) {
    ObjSize size = 0;
    for (ObjSize i = 0; i < obj_as_str(text)->length; i++)
        size += obj_utf8_size(obj_str_char(text, i));
    return size;
}

static void write_utf8(char *target, const Obj *text) {
    for (ObjSize i = 0; i < obj_as_str(text)->length; i++)
        target = obj_utf8_encode(target, obj_str_char(text, i));
    *target = '\0';
}

ObjRef obj_encode(Obj *text, const ObjCodecNames *names) {
    const Codec *codec = find_codec(names->encoding);
    if (!codec || check_encodable(codec, text, names->errors) < 0)
        return NULL;
    const ObjStr *str = obj_as_str(text);
    if (codec != &utf8 || str->is_ascii)
        return obj_bytes_new(str->data, (size_t)str->length);
    ObjRef bytes = obj_bytes_alloc(utf8_size(text));
    if (bytes)
        write_utf8(obj_bytes_buffer(bytes), text);
    return bytes;
}

/* Of two threads that both make the text, the first to finish wins. */
static int cache_utf8(ObjStr *str, ObjSize size) {
    OBJ_STATIC_MUTEX(mutex);
    char *text = check_encodable(&utf8, &str->head, "strict") < 0 ? NULL : obj_memory_alloc((size_t)size + 1);
    if (!text)
        return -1;
    write_utf8(text, &str->head);
    OBJ_GUARDED(&mutex);
    if (OBJ_THREADED && str->utf8)
        obj_memory_free(text);
    else
        str->utf8 = text;
    return 0;
}

const char *obj_str_utf8(Obj *text, ObjSize *size) {
    ObjStr *str = obj_as_str(text);
    ObjSize encoded_size = str->is_ascii ? str->length : utf8_size(text);
    if (!str->is_ascii && !str->utf8 && cache_utf8(str, encoded_size) < 0)
        return NULL;
    if (size)
        *size = encoded_size;
    return str->is_ascii ? str->data : str->utf8;
}
