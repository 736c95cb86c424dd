/* Finds the unreachable part of a list of objects, in place and with no memory of its own.
 *
 * An object's count, less the references from inside the list, is the number of references from outside.
 * While that number is needed it takes the place of the `previous` link. The order in which the survivors end
 * up is CPython's, since it decides the order of their finalizers in a later collection. */
#include "core/gc.h"
#include "core/packed.h"
#include "core/pin.h"
#include "types/tables/instance.h"

static uintptr_t outside_count(const ObjGcHead *node) {
    return (uintptr_t)node->previous;
}

static void set_outside_count(ObjGcHead *node, uintptr_t count) {
    node->previous = (ObjGcHead *)count;
}

static void copy_counts(ObjGcHead *list) {
    for (ObjGcHead *node = list->next, *next; node != list; node = next) {
        Obj *object = obj_gc_object(node);
        next = node->next;
        if (OBJ_UNLIKELY(obj_is_immortal(object))) {
            obj_gc_remove(object);
            continue;
        }
        assert(obj_refcount(object) > 0);
        obj_change_marks(object, OBJ_MARK_SET_ASIDE, OBJ_MARK_COLLECTING);
        set_outside_count(node, obj_refcount(object) - obj_gc_holds(object));
    }
}

static int discount(Obj *referent, void *context) {
    if (referent->marks & OBJ_MARK_COLLECTING) {
        ObjGcHead *node = obj_gc_head(referent);
        assert(outside_count(node) > 0 || obj_values_are_traversed_twice());
        set_outside_count(node, outside_count(node) - 1);
    }
    return 0;
}

/* Makes sure that the scan of `list` will come to the referent, and keep it. */
static int rescue(Obj *referent, void *list) {
    if (!(referent->marks & OBJ_MARK_COLLECTING))
        return 0;
    ObjGcHead *node = obj_gc_head(referent);
    if (referent->marks & OBJ_MARK_SET_ASIDE) {
        obj_change_marks(referent, OBJ_MARK_SET_ASIDE, 0);
        obj_gc_list_remove(node);
        obj_gc_list_append(list, node);
    }
    set_outside_count(node, 1);
    return 0;
}

/* Keeps or sets aside each object after `last_kept`. */
static void scan(ObjGcHead *list, ObjGcHead *last_kept, ObjGcHead *unreachable) {
    for (ObjGcHead *node = last_kept->next; node != list; node = last_kept->next) {
        Obj *object = obj_gc_object(node);
        if (outside_count(node) > 0) {
            obj_change_marks(object, OBJ_MARK_COLLECTING, 0);
            object->type->traverse(object, rescue, list);
            node->previous = last_kept;
            last_kept = node;
        } else {
            obj_change_marks(object, 0, OBJ_MARK_SET_ASIDE);
            last_kept->next = node->next;
            obj_gc_list_append(unreachable, node);
        }
    }
    list->previous = last_kept;
}

static void rescue_pinned(const ObjPin *pin, ObjGcHead *list, ObjGcHead *unreachable) {
    for (; pin; pin = pin->outer) {
        if (pin->object->marks & OBJ_MARK_COLLECTING) {
            ObjGcHead *last_kept = list->previous;
            obj_pin_is_last_hold(pin);
            rescue(pin->object, list);
            scan(list, last_kept, unreachable);
        }
    }
}

/* Visits what the tuples of arguments would hold that have not been made. */
static void traverse_packed(const ObjPacked *packed, ObjVisitor visit, void *context) {
    for (; packed; packed = packed->outer)
        for (ObjSize i = packed->tuple ? 0 : packed->count; i > 0; i--)
            visit(packed->args[i - 1], context);
}

static void rescue_packed(const ObjPacked *packed, ObjGcHead *list, ObjGcHead *unreachable) {
    ObjGcHead *last_kept = list->previous;
    traverse_packed(packed, rescue, list);
    scan(list, last_kept, unreachable);
}

static void count_outside_references(ObjGcHead *list) {
    copy_counts(list);
    for (ObjGcHead *node = list->next; node != list; node = node->next)
        obj_gc_object(node)->type->traverse(obj_gc_object(node), discount, NULL);
}

void obj_gc_find_unreachable(ObjGcHead *list, ObjGcHead *unreachable) {
    count_outside_references(list);
    OBJ_FOR_EACH_THREAD (thread) {
        traverse_packed(thread->packed, discount, NULL);
        for (const ObjPin *pin = thread->pins; pin; pin = pin->outer)
            discount(pin->object, NULL);
    }
    scan(list, list, unreachable);
    OBJ_FOR_EACH_THREAD (thread)
        rescue_packed(thread->packed, list, unreachable);
    OBJ_FOR_EACH_THREAD (thread)
        rescue_pinned(thread->pins, list, unreachable);
}

bool obj_gc_would_find(ObjGcHead *list, bool (*test)(const Obj *object)) {
    count_outside_references(list);
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (ObjGcHead *node = list->next; node != list; node = node->next) {
            Obj *object = obj_gc_object(node);
            if (object->marks & OBJ_MARK_COLLECTING && outside_count(node) > 0) {
                obj_change_marks(object, OBJ_MARK_COLLECTING, 0);
                object->type->traverse(object, rescue, list);
                has_spread = true;
            }
        }
    }
    bool is_found = false;
    for (ObjGcHead *previous = list, *node = list->next; node != list; previous = node, node = node->next) {
        is_found |= obj_gc_object(node)->marks & OBJ_MARK_COLLECTING && test(obj_gc_object(node));
        obj_change_marks(obj_gc_object(node), OBJ_MARK_COLLECTING, 0);
        node->previous = previous;
    }
    return is_found;
}
