/* The heap checker's walkers for dicts, instance attributes, sets and descriptors. */
#include "check/inspect.h"

#include "types/callables/builtin_function.h"
#include "types/descriptors/descriptor.h"
#include "types/descriptors/method_decorator.h"
#include "types/descriptors/property.h"
#include "types/tables/dict_view.h"
#include "types/tables/instance.h"
#include "types/tables/mappingproxy.h"
#include "types/tables/set_table.h"

#ifdef OBJ_DEBUG

/* ---- Dicts ---- */

static bool probe_reaches(const ObjKeys *keys, ObjSize index) {
    ObjProbe probe = obj_probe_start(keys->entries[index].hash, keys->mask);
    while (keys->slots[probe.slot] != index && keys->slots[probe.slot] != OBJ_INDEX_EMPTY)
        obj_probe_advance(&probe, keys->mask);
    return keys->slots[probe.slot] == index;
}

/* Returns the number of keys, or -1 if the table is not safe to search. */
static ObjSize inspect_slots(const ObjKeys *keys, ObjInspector *inspector) {
    ObjSize taken = 0, empty = 0;
    for (size_t slot = 0; slot <= keys->mask; slot++) {
        taken += keys->slots[slot] >= 0;
        empty += keys->slots[slot] == OBJ_INDEX_EMPTY;
    }
    return obj_inspect_require(inspector, empty > keys->usable, "a dict's table will keep an empty slot")
               ? taken
               : -1;
}

/* Returns the number of keys. */
static ObjSize inspect_keys(const ObjKeys *keys, bool shared, ObjInspector *inspector) {
    ObjSize taken = inspect_slots(keys, inspector), present = 0;
    for (ObjSize index = 0; taken >= 0 && index < keys->count; index++) {
        const ObjDictEntry *entry = &keys->entries[index];
        obj_inspect_reference(inspector, entry->key);
        obj_inspect_reference(inspector, entry->value);
        obj_inspect_require(inspector, (entry->value != NULL) == (entry->key && !shared),
                            "an entry has a value exactly when it has a key that is not shared");
        if (!entry->key)
            continue;
        present++;
        obj_inspect_require(inspector, probe_reaches(keys, index), "a dict's key is found by its hash");
        obj_inspect_require(inspector, !keys->only_str || entry->key->type == &obj_str_type,
                            "a table of strs holds only exact strs");
    }
    obj_inspect_require(inspector, taken == present, "a dict has one slot for each key");
    return present;
}

static void inspect_keys_once(const ObjKeys *keys, ObjInspector *inspector) {
    if (obj_inspect_first_visit(inspector, keys))
        inspect_keys(keys, true, inspector);
}

static void inspect_values(const ObjValues *values, const ObjKeys *keys, ObjInspector *inspector) {
    uint32_t present = 0, ordered = 0;
    for (int index = 0; index < values->capacity; index++) {
        obj_inspect_reference(inspector, values->items[index]);
        present |= (uint32_t)(values->items[index] != NULL) << index;
    }
    for (int position = 0; position < values->size; position++)
        ordered |= UINT32_C(1) << obj_values_order(values)[position];
    obj_inspect_require(inspector, ordered == present && __builtin_popcount(present) == values->size,
                        "the order of split values lists each once");
    obj_inspect_require(inspector, present >> keys->count == 0, "every split value has a key");
    obj_inspect_require(inspector, values->capacity >= obj_values_capacity_for(keys),
                        "split values have room for every key that may come");
}

static void inspect_dict(const ObjDict *dict, ObjInspector *inspector) {
    ObjSize size;
    if (dict->values) {
        inspect_keys_once(dict->keys, inspector);
        inspect_values(dict->values, dict->keys, inspector);
        obj_inspect_require(inspector, dict->values->in_use, "a dict's values are in use");
        size = dict->values->size;
    } else {
        size = inspect_keys(dict->keys, false, inspector);
    }
    obj_inspect_require(inspector, dict->size == size, "a dict's size is the number of its values");
}

void obj_inspect_managed_dict(Obj *object, ObjInspector *inspector) {
    const Obj *dict = obj_managed(object)->dict;
    obj_inspect_reference(inspector, dict);
    if (!obj_has_inline_values(object))
        return;
    if (dict)
        obj_inspect_require(inspector, obj_as_dict(dict)->values == obj_inline_values(object),
                            "an instance's dict shows its inline values");
    else
        inspect_values(obj_inline_values(object), object->type->shared_keys, inspector);
}

void obj_inspect_shared_keys(ObjType *type, ObjInspector *inspector) {
    if (type->shared_keys)
        inspect_keys_once(type->shared_keys, inspector);
}

/* ---- Sets ---- */

static void inspect_set(const ObjSet *set, ObjInspector *inspector) {
    ObjSize keys = 0, removed = 0;
    for (size_t slot = 0; slot <= set->mask; slot++) {
        obj_inspect_reference(inspector, set->table[slot].key);
        keys += set->table[slot].key != NULL;
        removed += set->table[slot].hash == -1;
    }
    obj_inspect_require(inspector, set->size == keys, "a set's size is the number of its keys");
    obj_inspect_require(inspector, set->filled == keys + removed, "a set counts its removed keys");
    obj_inspect_require(inspector, (size_t)set->filled <= set->mask, "a set has an unused slot");
    obj_inspect_require(inspector, set->hash == -1 || set->hash == obj_set_hash_contents(set),
                        "a frozenset's hash is that of its keys");
}

/* ---- Descriptors ---- */

void obj_inspect_descriptor(Obj *self, ObjInspector *inspector) {
    const ObjDescriptor *descriptor = (ObjDescriptor *)self;
    obj_inspect_reference(inspector, descriptor->type);
    obj_inspect_reference(inspector, descriptor->name);
    obj_inspect_reference(inspector, descriptor->qualname);
}

static void inspect_property(const ObjProperty *property, ObjInspector *inspector) {
    obj_inspect_reference(inspector, property->getter);
    obj_inspect_reference(inspector, property->setter);
    obj_inspect_reference(inspector, property->deleter);
    obj_inspect_reference(inspector, property->doc);
    obj_inspect_reference(inspector, property->name);
}

static bool inspect_descriptors(Obj *object, const ObjType *builtin, ObjInspector *inspector) {
    if (builtin == &obj_method_descriptor_type || builtin == &obj_classmethod_descriptor_type ||
        builtin == &obj_member_descriptor_type || builtin == &obj_getset_descriptor_type) {
        obj_inspect_descriptor(object, inspector);
    } else if (builtin == &obj_builtin_function_type) {
        obj_inspect_reference(inspector, ((ObjBuiltinFunction *)object)->self);
        obj_inspect_reference(inspector, ((ObjBuiltinFunction *)object)->module);
    } else if (builtin == &obj_staticmethod_type || builtin == &obj_classmethod_type) {
        obj_inspect_reference(inspector, ((ObjMethodDecorator *)object)->callable);
        obj_inspect_reference(inspector, ((ObjMethodDecorator *)object)->dict);
    } else if (builtin == &obj_property_type) {
        inspect_property((ObjProperty *)object, inspector);
    } else {
        return false;
    }
    return true;
}

static bool is_among(const ObjType *type, const ObjType types[OBJ_DICT_PARTS]) {
    return type == &types[OBJ_DICT_KEYS] || type == &types[OBJ_DICT_VALUES] || type == &types[OBJ_DICT_ITEMS];
}

bool obj_inspect_tables(Obj *object, const ObjType *builtin, ObjInspector *inspector) {
    if (builtin == &obj_dict_type) {
        inspect_dict(obj_as_dict(object), inspector);
    } else if (builtin == &obj_set_type || builtin == &obj_frozenset_type) {
        inspect_set(obj_as_set(object), inspector);
    } else if (is_among(builtin, obj_dict_view_types)) {
        obj_inspect_reference(inspector, ((ObjDictView *)object)->dict);
    } else if (is_among(builtin, obj_dict_iterator_types) ||
               is_among(builtin, obj_dict_reverse_iterator_types)) {
        obj_inspect_reference(inspector, ((ObjDictIterator *)object)->dict);
        obj_inspect_reference(inspector, ((ObjDictIterator *)object)->pair);
    } else if (builtin == &obj_set_iterator_type) {
        obj_inspect_reference(inspector, ((ObjSetIterator *)object)->set);
    } else if (builtin == &obj_mappingproxy_type) {
        obj_inspect_reference(inspector, ((ObjMappingProxy *)object)->mapping);
    } else {
        return inspect_descriptors(object, builtin, inspector);
    }
    return true;
}

#endif
