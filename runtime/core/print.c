/* Objects written to a C stream, for the embedding program and for a debugger. */
#include "core/memory.h"
#include "types/exceptions/exception.h"
#include "types/text/str.h"
#include "types/text/writer.h"

#include <errno.h>
#include <stdlib.h>

/* UTF-8 has no place for them. */
static ObjRef escape_surrogates(Obj *text) {
    ObjWriter writer;
    obj_writer_init(&writer);
    for (ObjSize i = 0; i < obj_str_length(text); i++) {
        uint32_t code_point = obj_str_char(text, i);
        if (code_point >= 0xd800 && code_point <= 0xdfff)
            obj_writer_format(&writer, "\\u%x", code_point);
        else
            obj_writer_char(&writer, code_point);
    }
    return obj_writer_finish(&writer);
}

static int write_text(Obj *text, FILE *stream) {
    ObjRef escaped = escape_surrogates(text);
    ObjSize size;
    const char *utf8 = escaped ? obj_str_utf8(escaped, &size) : NULL;
    bool written = utf8 && fwrite(utf8, 1, (size_t)size, stream) == (size_t)size;
    if (utf8 && !written)
        obj_raise(&obj_exc_OSError, "%s", strerror(errno));
    obj_xdecref(escaped);
    return written ? 0 : -1;
}

int obj_print(Obj *object, FILE *stream, bool as_str) {
    /* A repr would revive a dying object, and then free it a second time. */
    ObjRef text = !object                ? obj_str_new("<nil>")
                  : obj_is_dying(object) ? obj_str_format("<refcnt 0 at %p>", object)
                  : as_str               ? obj_str(object)
                                         : obj_repr(object);
    if (!text)
        return -1;
    int status = write_text(text, stream);
    obj_decref(text);
    return status;
}

void obj_dump(Obj *object, FILE *stream) {
    if (!object) {
        fputs("<object at NULL>\n", stream);
        return;
    }
#ifdef OBJ_DEBUG
    if (obj_is_freed(object)) {
        fprintf(stream, "<object at %p is freed>\n", (void *)object);
        return;
    }
#endif
    fprintf(stream, "object address  : %p\n", (void *)object);
    fprintf(stream, "object refcount : %u\n", (unsigned)obj_refcount(object));
    fprintf(stream, "object type name: %s\n", object->type->name);
    fputs("object repr     : ", stream);
    fflush(stream); /* the repr of a damaged object may crash */
    ObjRef pending = obj_error_take();
    if (obj_print(object, stream, false) < 0)
        fputs("<repr failed>", stream);
    obj_error_restore(pending);
    fputc('\n', stream);
    fflush(stream);
}

#ifdef OBJ_DEBUG
void obj_negative_refcount(Obj *object) {
    fputs("objrt: released an object whose reference count is already zero\n", stderr);
    obj_dump(object, stderr);
    abort();
}
#endif
