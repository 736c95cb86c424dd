/* Runs the `create`, `init` or `call` slot of a type for a call that may have keywords. Only the plain slots
 * are inherited and kept up to date, so the keyword form is looked up in the type that the slot came from. */
#include "classes/slots.h"
#include "protocols/keywords.h"

static bool has_same_slot(const ObjType *candidate, const ObjType *type, size_t slot) {
    return !obj_is_class(candidate) && obj_slot_get(candidate, slot) == obj_slot_get(type, slot);
}

static const ObjType *origin_of(const ObjType *type, size_t slot) {
    if (has_same_slot(&obj_hooks, type, slot))
        return &obj_hooks;
    const ObjType *origin = has_same_slot(type, type, slot) ? type : NULL;
    for (const ObjType *base = type->base; base; base = base->base)
        if (has_same_slot(base, type, slot))
            origin = base;
    for (ObjSize i = type->mro ? obj_tuple_size(type->mro) : 0; !origin && i-- > 0;)
        if (has_same_slot(obj_type_at(type->mro, i), type, slot))
            origin = obj_type_at(type->mro, i);
    return origin ? origin : type;
}

ObjRef obj_slot_create(const ObjType *owner, ObjType *type, Obj *const *args, ObjSize count,
                       const ObjKeywords *keywords) {
    if (!keywords)
        return owner->create(type, args, count);
    const ObjType *origin = origin_of(owner, OBJ_SLOT(create));
    if (origin->create_keywords)
        return origin->create_keywords(type, args, count, keywords);
    bool has_own_init = origin->init != obj_object_type.init || type->init != origin->init;
    return has_own_init ? owner->create(type, args, count) : obj_refuse_keywords(origin->name);
}

int obj_slot_init(const ObjType *owner, Obj *self, Obj *const *args, ObjSize count,
                  const ObjKeywords *keywords) {
    if (!keywords)
        return owner->init(self, args, count);
    const ObjType *origin = origin_of(owner, OBJ_SLOT(init));
    if (origin->init_keywords)
        return origin->init_keywords(self, args, count, keywords);
    obj_refuse_keywords(obj_has_flag(self, OBJ_TYPE_IS_EXCEPTION) ? self->type->name : origin->name);
    return -1;
}

ObjRef obj_slot_call(const ObjType *owner, Obj *self, Obj *const *args, ObjSize count,
                     const ObjKeywords *keywords) {
    if (!keywords)
        return owner->call(self, args, count);
    const ObjType *origin = origin_of(owner, OBJ_SLOT(call));
    return origin->call_keywords ? origin->call_keywords(self, args, count, keywords)
                                 : obj_refuse_keywords(origin->name);
}
