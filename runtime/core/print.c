/* Objects written to a C stream, for the embedding program and for a debugger. */
#include "core/memory.h"
#include "types/exception.h"

#include <errno.h>
#include <stdlib.h>

static int write_text(Obj *text, FILE *stream) {
    ObjSize size;
    const char *utf8 = obj_str_utf8(text, &size);
    if (!utf8)
        return -1;
    if (fwrite(utf8, 1, (size_t)size, stream) == (size_t)size)
        return 0;
    obj_raise(&obj_exc_OSError, "%s", strerror(errno));
    return -1;
}

int obj_print(Obj *object, FILE *stream, bool as_str) {
    /* A repr would revive a dying object, and then free it a second time. */
    ObjRef text = !object                 ? obj_str_new("<nil>")
                  : object->refcount == 0 ? obj_str_format("<refcnt 0 at %p>", object)
                  : as_str                ? obj_str(object)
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
    fprintf(stream, "object refcount : %u\n", (unsigned)object->refcount);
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
