/* The method resolution order: C3 linearization, a metaclass's `mro` hook, and subtype tests. */
#include "classes/class.h"
#include "core/pin.h"
#include "types/sequences/list.h"
#include "types/tables/dict.h"
#include "types/text/writer.h"

bool obj_type_is_in_base_chain(const ObjType *type, const ObjType *base) {
    for (; type; type = type->base)
        if (type == base)
            return true;
    return base == &obj_object_type;
}

bool obj_type_is_subtype(const ObjType *type, const ObjType *base) {
    return OBJ_LIKELY(type->mro) ? obj_types_include(type->mro, base) : obj_type_is_in_base_chain(type, base);
}

bool obj_mro_extends(const ObjType *type, const ObjType *base) {
    if (!base->mro || obj_type_at(type->mro, 0) != type)
        return false;
    ObjSize count = obj_tuple_size(base->mro);
    return obj_tuple_size(type->mro) == count + 1 &&
           memcmp(obj_tuple_slots(type->mro) + 1, obj_tuple_slots(base->mro),
                  (size_t)count * sizeof(Obj *)) == 0;
}

/* A metaclass can make this anything. */
static ObjRef name_for_message(Obj *type) {
    ObjRef name;
    return obj_get_optional_attr(type, OBJ_NAME(__name__), &name) == 0 ? obj_repr(type) : name;
}

static void raise_duplicate_base(Obj *base) {
    ObjRef name = name_for_message(base);
    if (!name)
        return;
    obj_raise(&obj_exc_TypeError, obj_is_str(name) ? "duplicate base class %U" : "duplicate base class",
              name);
    obj_decref(name);
}

static int check_no_duplicates(Obj *bases) {
    for (ObjSize i = 0; i < obj_tuple_size(bases); i++)
        for (ObjSize j = i + 1; j < obj_tuple_size(bases); j++)
            if (obj_tuple_item(bases, i) == obj_tuple_item(bases, j)) {
                raise_duplicate_base(obj_tuple_item(bases, i));
                return -1;
            }
    return 0;
}

/* One of the sequences that C3 merges, from `next` on. */
typedef struct Queue {
    Obj *types;
    ObjSize next;
    ObjPin pin;
} Queue;

static Obj *queue_head(const Queue *queue) {
    return queue->next < obj_tuple_size(queue->types) ? obj_tuple_item(queue->types, queue->next) : NULL;
}

static ObjRef distinct_heads(const Queue *queues, ObjSize count) {
    ObjRef heads = obj_dict_new();
    for (ObjSize i = 0; heads && i < count; i++) {
        if (obj_refcount(queues[i].types) == 1)
            obj_note_defect("mro_freed_while_conflict_is_worded");
        if (queue_head(&queues[i]) && obj_dict_set(heads, queue_head(&queues[i]), OBJ_NONE) < 0)
            obj_clear(&heads);
    }
    return heads;
}

static ObjRef join_names(Obj *heads) {
    ObjWriter writer;
    obj_writer_init(&writer);
    const char *separator = "";
    Obj *head, *unused;
    for (ObjSize position = 0; !writer.failed && obj_dict_next(heads, &position, &head, &unused);) {
        ObjRef name = name_for_message(head);
        const char *text = !name ? NULL : obj_is_str(name) ? obj_str_utf8(name, &(ObjSize){0}) : "?";
        if (text)
            obj_writer_format(&writer, "%s%s", separator, text);
        obj_xdecref(name);
        if (!text) {
            obj_writer_discard(&writer);
            return NULL;
        }
        separator = ", ";
    }
    return obj_writer_finish(&writer);
}

static void raise_inconsistent(const Queue *queues, ObjSize count) {
    ObjRef heads = distinct_heads(queues, count);
    ObjRef names = heads ? join_names(heads) : NULL;
    if (names)
        obj_raise(&obj_exc_TypeError, "Cannot create a consistent method resolution order (MRO) for bases %U",
                  names);
    obj_xdecref(names);
    obj_xdecref(heads);
}

static bool is_in_a_tail(const Queue *queues, ObjSize count, const Obj *candidate) {
    for (ObjSize i = 0; i < count; i++)
        for (ObjSize j = queues[i].next + 1; j < obj_tuple_size(queues[i].types); j++)
            if (obj_tuple_item(queues[i].types, j) == candidate)
                return true;
    return false;
}

static int merge(Obj *order, Queue *queues, ObjSize count) {
    for (;;) {
        Obj *chosen = NULL;
        bool is_done = true;
        for (ObjSize i = 0; i < count && !chosen; i++) {
            Obj *head = queue_head(&queues[i]);
            is_done = is_done && !head;
            if (head && !is_in_a_tail(queues, count, head))
                chosen = head;
        }
        if (is_done)
            return 0;
        if (!chosen) {
            raise_inconsistent(queues, count);
            return -1;
        }
        if (obj_list_append(order, chosen) < 0)
            return -1;
        for (ObjSize i = 0; i < count; i++)
            queues[i].next += queue_head(&queues[i]) == chosen;
    }
}

static ObjRef linearize_several(ObjType *type, Obj *bases) {
    if (check_no_duplicates(bases) < 0)
        return NULL;
    ObjSize count = obj_tuple_size(bases) + 1;
    Queue *queues = obj_memory_calloc((size_t)count, sizeof *queues);
    if (!queues)
        return NULL;
    for (ObjSize i = 0; i < count; i++)
        queues[i].types = obj_pin(&queues[i].pin, i < count - 1 ? obj_type_at(bases, i)->mro : bases, NULL);
    ObjRef order = obj_list_from_array((Obj *[]){&type->head}, 1);
    ObjRef mro = order && merge(order, queues, count) == 0 ? obj_tuple_from_iterable(order) : NULL;
    obj_xdecref(order);
    for (ObjSize i = count; i-- > 0;)
        obj_unpin(&queues[i].pin);
    obj_memory_free(queues);
    return mro;
}

static ObjRef prepend(ObjType *type, const Obj *inherited) {
    ObjRef mro = obj_tuple_new(obj_tuple_size(inherited) + 1);
    if (!mro)
        return NULL;
    obj_tuple_slots(mro)[0] = obj_retain(&type->head);
    for (ObjSize i = 0; i < obj_tuple_size(inherited); i++)
        obj_tuple_slots(mro)[i + 1] = obj_retain(obj_tuple_item(inherited, i));
    return mro;
}

ObjRef obj_type_linearize(ObjType *type) {
    ObjSize count = obj_tuple_size(type->bases);
    for (ObjSize i = 0; i < count; i++) {
        const ObjType *base = obj_type_at(type->bases, i);
        if (!base->mro)
            return obj_raise(&obj_exc_TypeError, "Cannot extend an incomplete type '%.100s'", base->name);
    }
    if (count <= 1)
        return prepend(type, count == 1 ? obj_type_at(type->bases, 0)->mro : OBJ_EMPTY_TUPLE);
    ObjPin pin;
    ObjRef mro = linearize_several(type, obj_pin(&pin, type->bases, NULL));
    obj_unpin(&pin);
    return mro;
}

/* Any descriptor of a type in the MRO may be applied to an instance, so each layout must be part of its own.
 */
static int check_custom_mro(ObjType *type, const Obj *mro) {
    if (obj_tuple_size(mro) == 0) {
        obj_raise(&obj_exc_TypeError, "type MRO must not be empty");
        return -1;
    }
    for (ObjSize i = 0; i < obj_tuple_size(mro); i++) {
        Obj *entry = obj_tuple_item(mro, i);
        if (!obj_is_type(entry)) {
            obj_raise(&obj_exc_TypeError, "mro() returned a non-class ('%.500s')", entry->type->name);
            return -1;
        }
        if (!obj_type_is_subtype(obj_solid_base(type), obj_solid_base((ObjType *)entry))) {
            obj_raise(&obj_exc_TypeError, "mro() returned base with unsuitable layout ('%.500s')",
                      ((ObjType *)entry)->name);
            return -1;
        }
    }
    return 0;
}

static ObjRef ask_metaclass(ObjType *type) {
    ObjRef answer = obj_call_special(&type->head, OBJ_NAME(mro), NULL, 0);
    if (!answer)
        return NULL;
    ObjRef mro = obj_tuple_from_iterable(answer);
    obj_decref(answer);
    if (mro && check_custom_mro(type, mro) < 0)
        obj_clear(&mro);
    return mro;
}

static bool has_mro_hook(const ObjType *type) {
    return type->head.type != &obj_type_type && obj_type_lookup_borrowed(type->head.type, OBJ_NAME(mro)) !=
                                                    obj_type_lookup_borrowed(&obj_type_type, OBJ_NAME(mro));
}

ObjRef obj_class_swap_mro(ObjType *type, ObjRef mro) {
    ObjRef old = type->mro;
    obj_type_modified(type);
    type->mro = mro;
    bool omits_builtin = !obj_type_is_subtype(type, obj_builtin_base(type));
    if (omits_builtin != !!(type->flags & OBJ_TYPE_OMITS_BUILTIN))
        type->flags ^= OBJ_TYPE_OMITS_BUILTIN;
    return old;
}

int obj_type_update_mro(ObjType *type, ObjRef *old_mro) {
    *old_mro = NULL;
    ObjRef before = obj_xretain(type->mro); /* so that a newer tuple cannot have its address */
    ObjRef mro = type->head.type == &obj_type_type ? obj_type_linearize(type) : ask_metaclass(type);
    if (mro && obj_check_mro_fits_kind(type, mro) < 0)
        obj_clear(&mro);
    bool is_superseded = type->mro != before;
    if (mro && !is_superseded) {
        *old_mro = obj_class_swap_mro(type, obj_retain(mro));
        obj_defer_death(mro);
        if (has_mro_hook(type)) {
            obj_as_class(type)->had_mro_hook = true;
            obj_type_modified(type);
        }
    }
    int status = !mro ? -1 : !is_superseded;
    obj_xdecref(before);
    obj_xdecref(mro);
    return status;
}
