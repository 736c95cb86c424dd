/* Keeps a class's slots in step with its special methods. A slot holds a built-in's own function while all
 * its names lead to wrappers of that function, the hook if any leads elsewhere, and a fallback or NULL if
 * none is found. */
#include "classes/wrapper.h"
#include "core/pin.h"
#include "types/callables/builtin_function.h"
#include "types/tables/dict.h"

#include <limits.h>

/* A set of slots. Bit i stands for the slot whose first name is first_defs[i]. */
typedef uint64_t SlotSet;
#define ALL_SLOTS (~(SlotSet)0)

typedef struct SpecialName {
    Obj *name;
    SlotSet slots;
} SpecialName;

enum {
    NAME_TABLE_SIZE = 512
};

/* Open addressing by the hash of the name. */
static SpecialName name_table[NAME_TABLE_SIZE];
static Obj *def_names[OBJ_SLOT_DEF_COUNT];
static const ObjSlotDef *first_defs[sizeof(SlotSet) * CHAR_BIT];
static Obj *const *names_by_slot[sizeof(ObjType) / sizeof(ObjSlotValue)];
static SlotSet existing_slots;

static SpecialName *probe(Obj *name) {
    size_t index = (size_t)obj_str_hash(name) % NAME_TABLE_SIZE;
    while (name_table[index].name && !obj_str_equal(name_table[index].name, name))
        index = (index + 1) % NAME_TABLE_SIZE;
    return &name_table[index];
}

static void index_names(void) {
    int bit = -1;
    for (int i = 0; i < OBJ_SLOT_DEF_COUNT; i++) {
        if (i == 0 || obj_slot_defs[i].slot != obj_slot_defs[i - 1].slot) {
            assert(bit + 1 < OBJ_ARRAY_LENGTH(first_defs));
            first_defs[++bit] = &obj_slot_defs[i];
            names_by_slot[obj_slot_defs[i].slot / sizeof(ObjSlotValue)] = &def_names[i];
        }
        def_names[i] = obj_static_name(obj_slot_defs[i].name);
        SpecialName *entry = probe(def_names[i]);
        entry->name = def_names[i];
        entry->slots |= (SlotSet)1 << bit;
        existing_slots |= entry->slots;
    }
}

/* Returns the slot's first name. */
static const ObjSlotDef *pop_slot(SlotSet *slots) {
    const ObjSlotDef *first = first_defs[__builtin_ctzll(*slots)];
    *slots &= *slots - 1;
    return first;
}

static Obj *name_of(const ObjSlotDef *def) {
    return def_names[def - obj_slot_defs];
}

Obj *obj_slot_name(size_t slot, int which) {
    return names_by_slot[slot / sizeof(ObjSlotValue)][which];
}

const ObjSlotDef *obj_slot_def_for(const ObjType *type, Obj *name) {
    if (!existing_slots) /* object is the first to ask, while it is made ready */
        index_names();
    for (int i = 0; i < OBJ_SLOT_DEF_COUNT; i++)
        if (def_names[i] == name && obj_slot_get(type, obj_slot_defs[i].slot))
            return &obj_slot_defs[i];
    return NULL;
}

/* A fallback stands for NULL, but for that of `next`, which CPython has too. */
static bool is_empty(const ObjType *type, size_t slot) {
    ObjSlotValue value = obj_slot_get(type, slot);
    return !value || (slot != OBJ_SLOT(next) && value == obj_slot_get(&obj_fallbacks, slot));
}

static void fill_empty_slots(ObjType *type, const ObjType *source) {
    for (SlotSet slots = existing_slots; slots;) {
        size_t slot = pop_slot(&slots)->slot;
        if (slot != OBJ_SLOT(create) && !obj_slot_get(type, slot))
            obj_slot_set(type, slot, obj_slot_get(source, slot));
    }
}

void obj_inherit_slots(ObjType *type, const ObjType *base) {
    /* Equal objects must hash alike, so these two come together or not at all. */
    if (type->hash || type->compare) {
        type->hash = type->hash ? type->hash : obj_hash_not_implemented;
        type->compare = type->compare ? type->compare : obj_fallbacks.compare;
    }
    fill_empty_slots(type, base);
}

/* Whether each name that the class does not define gives it the same slot as it gives the base. Whatever
 * derives from a built-in other than object is out, since its slots do not follow from its names alone; so is
 * whatever an `mro` hook can have touched. */
static bool mirrors_base(const ObjType *type) {
    if (!obj_mro_extends(type, type->base))
        return false;
    for (ObjSize i = 0; i < obj_tuple_size(type->mro); i++) {
        const ObjType *ancestor = obj_type_at(type->mro, i);
        if (obj_is_class(ancestor)
                ? obj_as_class(ancestor)->has_odd_keys || ancestor->head.type != &obj_type_type
                : ancestor != &obj_object_type)
            return false;
    }
    return true;
}

/* An ancestor passes on what it does not share with its own base, and its access to attributes in any case.
 */
static void inherit_from(ObjType *type, const ObjType *ancestor) {
    for (SlotSet slots = existing_slots; slots;) {
        size_t slot = pop_slot(&slots)->slot;
        if (slot == OBJ_SLOT(create) || slot == OBJ_SLOT(hash) || slot == OBJ_SLOT(compare))
            continue;
        ObjSlotValue value = obj_slot_get(ancestor, slot);
        bool is_passed_on = slot == OBJ_SLOT(get_attr) || slot == OBJ_SLOT(set_attr) || !ancestor->base ||
                            value != obj_slot_get(ancestor->base, slot);
        if (is_passed_on && is_empty(type, slot))
            obj_slot_set(type, slot, value);
    }
}

/* Equal objects must hash alike, so a class that defines either method inherits neither slot. */
static int inherit_equality(ObjType *type, const ObjType *ancestor) {
    if (!is_empty(type, OBJ_SLOT(hash)) || !is_empty(type, OBJ_SLOT(compare)))
        return 0;
    int defines = obj_dict_contains(type->dict, OBJ_NAME(__eq__));
    if (defines == 0)
        defines = obj_dict_contains(type->dict, OBJ_NAME(__hash__));
    if (defines == 0) {
        type->hash = ancestor->hash;
        type->compare = ancestor->compare;
    }
    return defines < 0 ? -1 : 0;
}

static int disable_missing_hash(ObjType *type) {
    int has_hash = is_empty(type, OBJ_SLOT(hash)) ? obj_dict_contains(type->dict, OBJ_NAME(__hash__)) : 1;
    if (has_hash != 0)
        return has_hash < 0 ? -1 : 0;
    type->hash = obj_hash_not_implemented;
    return obj_dict_set(type->dict, OBJ_NAME(__hash__), OBJ_NONE);
}

int obj_class_inherit_slots(ObjType *type) {
    bool is_mirror = mirrors_base(type);
    ObjPin pin; /* a key's hook can replace it */
    const Obj *mro = obj_pin(&pin, type->mro, NULL);
    int status = 0;
    for (ObjSize i = 1; status == 0 && i < obj_tuple_size(mro); i++) {
        if (!is_mirror)
            inherit_from(type, obj_type_at(mro, i));
        status = inherit_equality(type, obj_type_at(mro, i));
    }
    obj_unpin(&pin);
    if (status == 0)
        status = disable_missing_hash(type);
    if (is_mirror)
        fill_empty_slots(type, type->base);
    fill_empty_slots(type, &obj_fallbacks);
    return status;
}

/* What the names of one slot have led to so far. */
typedef struct Resolution {
    ObjSlotValue direct;
    bool needs_hook;
    bool has_hook;
} Resolution;

static void resolve_wrapper(Resolution *resolution, ObjType *type, const ObjSlotDef *def,
                            const Obj *wrapper) {
    const ObjSlotDef *wrapped = obj_wrapped_def(wrapper);
    const ObjType *owner = obj_descriptor_owner(wrapper);
    ObjSlotValue function = obj_slot_get(obj_wrapped_type(wrapper), wrapped->slot);
    /* A mapping's or a number's wrapper alone does not make its subclass a sequence, nor the reverse. */
    if (!def->twin || obj_slot_get(type, def->slot) || !obj_slot_get(type, def->twin))
        resolution->has_hook = true;
    if ((!resolution->direct || resolution->direct == function) && wrapped->wrap == def->wrap &&
        obj_type_is_subtype(type, owner))
        resolution->direct = function;
    else
        resolution->needs_hook = true;
}

static bool is_builtin_new(const Obj *method) {
    return method->type == &obj_builtin_function_type &&
           ((const ObjBuiltinFunction *)method)->def == &obj_new_wrapper_def;
}

static void resolve_name(Resolution *resolution, ObjType *type, const ObjSlotDef *def) {
    ObjRef method = obj_type_search_mro(type, name_of(def));
    if (!method)
        return;
    if (obj_wrapped_def(method) && name_of(obj_wrapped_def(method)) == name_of(def))
        resolve_wrapper(resolution, type, def, method);
    else if (def->slot == OBJ_SLOT(create) && is_builtin_new(method))
        resolution->direct = obj_slot_get(type, def->slot); /* the base's, which alone is safe */
    else if (def->slot == OBJ_SLOT(hash) && method == OBJ_NONE)
        resolution->direct = (ObjSlotValue)obj_hash_not_implemented;
    else
        resolution->needs_hook = resolution->has_hook = true;
    obj_decref(method);
}

static ObjSlotValue resolve_slot(ObjType *type, const ObjSlotDef *first) {
    Resolution resolution = {0};
    for (const ObjSlotDef *def = first; def < obj_slot_defs + OBJ_SLOT_DEF_COUNT && def->slot == first->slot;
         def++)
        resolve_name(&resolution, type, def);
    if (resolution.direct && !resolution.needs_hook)
        return resolution.direct;
    return obj_slot_get(resolution.has_hook ? &obj_hooks : &obj_fallbacks, first->slot);
}

/* CPython first resolves obsolete twins of the two attribute slots, and hooks can see those look-ups. */
static void resolve_obsolete_slots(ObjType *type, SlotSet slots) {
    while (slots) {
        const ObjSlotDef *first = pop_slot(&slots);
        if (first->slot == OBJ_SLOT(get_attr) || first->slot == OBJ_SLOT(set_attr))
            resolve_slot(type, first);
    }
}

/* True if any of them changes. */
static bool resolve_slots(ObjType *type, SlotSet slots) {
    slots &= existing_slots;
    resolve_obsolete_slots(type, slots);
    bool changed = false;
    while (slots) {
        const ObjSlotDef *first = pop_slot(&slots);
        ObjSlotValue value = resolve_slot(type, first);
        changed |= value != obj_slot_get(type, first->slot);
        obj_slot_set(type, first->slot, value);
    }
    return changed;
}

static SlotSet slots_named_in(const Obj *dict) {
    SlotSet slots = 0;
    Obj *key, *value;
    for (ObjSize position = 0; obj_dict_next(dict, &position, &key, &value);)
        slots |= key->type == &obj_str_type ? probe(key)->slots : ALL_SLOTS;
    return slots;
}

void obj_class_install_hooks(ObjType *type) {
    resolve_slots(type, mirrors_base(type) ? slots_named_in(type->dict) : ALL_SLOTS);
    obj_as_class(type)->has_hooks = true;
}

/* A key's hook may change the lists, so each step reads them afresh. */
static int update_downwards(ObjType *type, const SpecialName *special, bool reached_by_cpython) {
    if (resolve_slots(type, special->slots) && !reached_by_cpython)
        obj_note_defect_for_orphan();
    int status = 0;
    for (ObjSize i = 0; status >= 0 && i < type->subclass_count; i++) {
        ObjClass *subclass = (ObjClass *)type->subclasses[i];
        if (obj_is_dying(&subclass->type.head) || !subclass->type.mro)
            continue;
        obj_incref(&subclass->type.head);
        status = obj_dict_contains(subclass->type.dict, special->name);
        if (status == 0)
            status = update_downwards(&subclass->type, special,
                                      reached_by_cpython && !obj_class_is_orphan(subclass));
        obj_decref(&subclass->type.head);
    }
    return status < 0 ? -1 : 0;
}

bool obj_names_a_slot(Obj *name) {
    return probe(name)->name != NULL;
}

int obj_class_update_slots(ObjType *type, Obj *name) {
    const SpecialName *special = probe(name);
    return special->name ? update_downwards(type, special, true) : 0;
}

int obj_class_update_all_slots(ObjType *type) {
    for (int i = 0; i < OBJ_SLOT_DEF_COUNT; i++)
        if (obj_class_update_slots(type, def_names[i]) < 0)
            return -1;
    return 0;
}
