/* Assignment to `__bases__`. It recomputes the MRO of the class and of all below it, which can run `mro`
 * hooks. A failure undoes only what no hook has changed since. */
#include "classes/slots.h"
#include "types/sequences/list.h"

/* An assignment in progress. The innermost is first. */
typedef struct Assignment {
    ObjType *type;
    ObjRef old_bases;
    ObjRef old_base;
    struct Assignment *outer;
} Assignment;

static OBJ_THREAD_LOCAL Assignment *assignments;

static int refuse_cycle(void) {
    obj_raise(&obj_exc_TypeError, "a __bases__ item causes an inheritance cycle");
    return -1;
}

static int check_bases(ObjType *type, Obj *bases) {
    if (!obj_has_flag(bases, OBJ_TYPE_IS_TUPLE)) {
        obj_raise(&obj_exc_TypeError, "can only assign tuple to %s.__bases__, not %s", type->name,
                  bases->type->name);
        return -1;
    }
    if (obj_tuple_size(bases) == 0) {
        obj_raise(&obj_exc_TypeError, "can only assign non-empty tuple to %s.__bases__, not ()", type->name);
        return -1;
    }
    for (ObjSize i = 0; i < obj_tuple_size(bases); i++) {
        Obj *base = obj_tuple_item(bases, i);
        if (!obj_is_type(base)) {
            obj_raise(&obj_exc_TypeError, "%s.__bases__ must be tuple of classes, not '%s'", type->name,
                      base->type->name);
            return -1;
        }
        if (obj_type_is_subtype((ObjType *)base, type) || obj_type_is_in_base_chain((ObjType *)base, type))
            return refuse_cycle();
    }
    return 0;
}

/* Follows every base, and those that an undo may bring back. */
static bool bases_lead_to(const Obj *bases, const ObjType *target, uint64_t search) {
    for (ObjSize i = 0; i < obj_tuple_size(bases); i++) {
        ObjType *base = obj_type_at(bases, i);
        if (!obj_is_class(base) || obj_as_class(base)->last_search == search)
            continue;
        obj_as_class(base)->last_search = search;
        if (base == target || bases_lead_to(base->bases, target, search))
            return true;
        for (const Assignment *pending = assignments; pending; pending = pending->outer)
            if (pending->type == base && bases_lead_to(pending->old_bases, target, search))
                return true;
    }
    return false;
}

/* CPython looks only at MROs and best bases, from which hooks can hide a cycle; it then recurses forever. */
static int check_no_hidden_cycle(const ObjType *type, const Obj *bases) {
    static uint64_t last_search;
    if (!bases_lead_to(bases, type, ++last_search))
        return 0;
    obj_note_defect("inheritance_cycle_hidden_by_mro");
    return refuse_cycle();
}

/* The log holds a tuple (class, new MRO, old MRO or None) for each change. */
static void undo_mro(ObjType *type, const Obj *new_mro, Obj *old_mro) {
    if (type->mro != new_mro)
        return;
    obj_decref(obj_class_swap_mro(type, old_mro == OBJ_NONE ? NULL : obj_retain(old_mro)));
}

static void undo_mros(const Obj *log) {
    for (ObjSize i = obj_list_size(log) - 1; i >= 0; i--) {
        const Obj *change = obj_list_item(log, i);
        undo_mro(obj_type_at(change, 0), obj_tuple_item(change, 1), obj_tuple_item(change, 2));
    }
}

static int update_and_log_mro(ObjType *type, Obj *log) {
    ObjRef old_mro;
    int status = obj_type_update_mro(type, &old_mro);
    if (status <= 0)
        return status;
    if (!old_mro)
        old_mro = OBJ_NONE;
    ObjRef change = obj_tuple_from_array((Obj *[]){&type->head, type->mro, old_mro}, 3);
    if (!change || obj_list_append(log, change) < 0) {
        undo_mro(type, type->mro, old_mro);
        status = -1;
    }
    obj_xdecref(change);
    obj_decref(old_mro);
    return status;
}

static int update_mros(ObjType *type, Obj *log) {
    int status = obj_check_stack("") < 0 ? -1 : update_and_log_mro(type, log);
    if (status <= 0)
        return status;
    ObjRef subclasses = obj_class_subclasses(type, true);
    if (!subclasses)
        return -1;
    for (ObjSize i = 0; status >= 0 && i < obj_list_size(subclasses); i++) {
        ObjClass *subclass = (ObjClass *)obj_list_item(subclasses, i);
        if (obj_class_is_orphan(subclass))
            obj_note_defect_for_orphan();
        status = update_mros(&subclass->type, log);
    }
    obj_decref(subclasses);
    return status;
}

/* Exchanges the class's bases with those that the assignment holds. */
static void swap_bases(Assignment *assignment) {
    ObjType *type = assignment->type;
    ObjRef bases = type->bases, base = &type->base->head;
    obj_type_modified(type);
    type->bases = assignment->old_bases;
    type->base = (ObjType *)assignment->old_base;
    assignment->old_bases = bases;
    assignment->old_base = base;
}

/* CPython takes a class only out of the bases that a successful assignment replaces, which are
 * `replaced`. Where assignments nest, that leaves it listed in bases that it no longer has. */
static int relist(ObjClass *cls, const Obj *replaced) {
    const Obj *listed = cls->listed_bases;
    for (ObjSize i = 0; listed && i < obj_tuple_size(listed); i++) {
        const ObjType *base = obj_type_at(listed, i);
        if (!obj_types_include(replaced, base) && !obj_types_include(cls->type.bases, base))
            obj_note_defect("class_stays_listed_in_old_base");
    }
    return obj_class_list_in_bases(cls, replaced);
}

/* A hook may have assigned the very same tuple, and listed the class in it. Without memory to list it back,
 * that assignment stands. */
static void restore_bases(Assignment *assignment) {
    ObjClass *cls = obj_as_class(assignment->type);
    swap_bases(assignment);
    bool is_listed_in_undone =
        cls->listed_bases == assignment->old_bases && cls->listed_bases != cls->type.bases;
    if (is_listed_in_undone && relist(cls, OBJ_EMPTY_TUPLE) < 0)
        swap_bases(assignment);
}

static int assign(Assignment *assignment, Obj *log) {
    ObjType *type = assignment->type;
    const Obj *bases = assignment->old_bases;
    swap_bases(assignment);
    int status = update_mros(type, log);
    /* If a hook has assigned other bases meanwhile, they stand. */
    if (status >= 0 && type->bases == bases)
        status = relist(obj_as_class(type), assignment->old_bases);
    if (status >= 0)
        return 0;
    undo_mros(log);
    if (type->bases == bases)
        restore_bases(assignment);
    return -1;
}

int obj_class_set_bases(Obj *self, Obj *bases) {
    OBJ_WORLD_STOPPED;
    ObjType *type = (ObjType *)self;
    if (obj_check_special_store(type, bases, "__bases__") < 0 || check_bases(type, bases) < 0)
        return -1;
    ObjType *base = obj_best_base(bases);
    if (!base || obj_check_same_layout(type->base, base, "__bases__") < 0 ||
        check_no_hidden_cycle(type, bases) < 0)
        return -1;
    ObjRef log = obj_list_new();
    if (!log)
        return -1;
    Assignment assignment = {.type = type,
                             .old_bases = obj_retain(bases),
                             .old_base = obj_retain(&base->head),
                             .outer = assignments};
    assignments = &assignment;
    int status = assign(&assignment, log);
    assignments = assignment.outer;
    obj_decref(log);
    if (status == 0 && type->bases == bases)
        status = obj_class_update_all_slots(type);
    obj_decref(assignment.old_bases);
    obj_decref(assignment.old_base);
    return status;
}
