/* repr, str, ascii and format, and the guard that containers use against cycles. */
#include "classes/slots.h"
#include "types/text/str.h"

static ObjRef text_by_slot(ObjRef (*slot)(Obj *), Obj *object, const char *hook, const char *where) {
    if (obj_check_stack(where) < 0)
        return NULL;
    OBJ_LOCKED(slot == obj_hooks.repr || slot == obj_hooks.str ? NULL : obj_receiver(object));
    ObjRef text = slot(object);
    if (text && !obj_has_flag(text, OBJ_TYPE_IS_STR)) {
        obj_raise(&obj_exc_TypeError, "%s returned non-string (type %.200s)", hook, text->type->name);
        obj_clear(&text);
    }
    return text;
}

ObjRef obj_repr(Obj *object) {
    if (obj_check_signals() < 0)
        return NULL;
    if (!object)
        return obj_str_new("<NULL>");
    return text_by_slot(object->type->repr, object, "__repr__", " while getting the repr of an object");
}

ObjRef obj_str(Obj *object) {
    if (!object)
        return obj_repr(NULL);
    if (obj_check_signals() < 0)
        return NULL;
    if (object->type == &obj_str_type)
        return obj_retain(object);
    return text_by_slot(object->type->str, object, "__str__", " while getting the str of an object");
}

ObjRef obj_ascii(Obj *object) {
    ObjRef text = obj_repr(object);
    if (text)
        obj_replace(&text, obj_str_escape_non_ascii(text));
    return text;
}

static ObjRef format_by_hook(Obj *object, Obj *spec) {
    ObjRef method;
    int found = obj_lookup_special(object, OBJ_NAME(__format__), &method);
    if (found == 0)
        obj_raise(&obj_exc_TypeError, "Type %.100s doesn't define __format__", object->type->name);
    if (found <= 0)
        return NULL;
    ObjRef text = obj_call(method, &spec, 1);
    obj_decref(method);
    if (text && !obj_has_flag(text, OBJ_TYPE_IS_STR)) {
        obj_raise(&obj_exc_TypeError, "__format__ must return a str, not %.200s", text->type->name);
        obj_clear(&text);
    }
    return text;
}

ObjRef obj_format(Obj *object, Obj *spec) {
    if (!spec || obj_str_length(spec) == 0) {
        if (object->type == &obj_str_type)
            return obj_retain(object);
        if (object->type == &obj_int_type)
            return obj_str(object);
    }
    return format_by_hook(object, spec ? spec : OBJ_EMPTY_STR);
}

static ObjSize position_in_shown(const Obj *object) {
    ObjShown *shown = &obj_thread.shown;
    ObjSize position = shown->count - 1;
    while (position >= 0 && shown->objects[position] != object)
        position--;
    return position;
}

static OBJ_SLOW_PATH int make_room(ObjShown *shown) {
    bool fits_few = shown->capacity == 0;
    ObjSize capacity = fits_few ? OBJ_ARRAY_LENGTH(shown->few) : 2 * shown->capacity;
    ObjRef *objects = fits_few ? shown->few : obj_memory_alloc((size_t)capacity * sizeof(ObjRef));
    if (!objects)
        return -1;
    for (ObjSize i = 0; i < shown->count; i++)
        objects[i] = shown->objects[i];
    if (shown->objects != shown->few)
        obj_memory_free(shown->objects);
    shown->objects = objects;
    shown->capacity = capacity;
    return 0;
}

int obj_repr_enter(Obj *object) {
    ObjShown *shown = &obj_thread.shown;
    if (position_in_shown(object) >= 0)
        return 1;
    if (shown->count == shown->capacity && make_room(shown) < 0)
        return -1;
    shown->objects[shown->count++] = obj_retain(object);
    return 0;
}

void obj_repr_leave(Obj *object) {
    ObjShown *shown = &obj_thread.shown;
    ObjSize position = position_in_shown(object);
    if (position < 0)
        return;
    shown->count--;
    for (ObjSize i = position; i < shown->count; i++)
        shown->objects[i] = shown->objects[i + 1];
    if (shown->count == 0 && shown->objects != shown->few) {
        obj_memory_free(shown->objects);
        shown->objects = NULL;
        shown->capacity = 0;
    }
    obj_decref(object);
}
