/* A pin holds an object across a hook where CPython only borrows it.
 *
 * Python code must not be able to tell, so the collector does not take a pin for a reference from outside,
 * which would change the order of its lists. If the pin turns out to be all that keeps the object alive,
 * CPython has freed it by then: that is the named defect, if CPython goes on to use it. */
#ifndef OBJ_CORE_PIN_H
#define OBJ_CORE_PIN_H

#include "core/core.h"

/* Pins are on the C stack, and end in reverse order. */
typedef struct ObjPin {
    ObjRef object;
    const char *defect; /* or NULL */
    struct ObjPin *outer;
} ObjPin;

/* These two make a pin of a reference that stays the caller's. */
static inline void obj_pin_held(ObjPin *pin, Obj *object, const char *defect) {
    *pin = (ObjPin){.object = object, .defect = defect, .outer = obj_thread.pins};
    obj_thread.pins = pin;
}

static inline void obj_unpin_held(const ObjPin *pin) {
    assert(obj_thread.pins == pin);
    obj_thread.pins = pin->outer;
}

static inline Obj *obj_pin(ObjPin *pin, Obj *object, const char *defect) {
    obj_pin_held(pin, obj_retain(object), defect);
    return object;
}

static inline void obj_pin_is_last_hold(const ObjPin *pin) {
    if (pin->defect)
        obj_note_defect(pin->defect);
}

/* Call before a hook gets its arguments. It could give an object that CPython has freed new references. */
static inline void obj_look_at_pins(void) {
    for (const ObjPin *pin = obj_host.departure ? obj_thread.pins : NULL; pin; pin = pin->outer)
        if (obj_refcount(pin->object) == 1)
            obj_pin_is_last_hold(pin);
}

static inline void obj_unpin(ObjPin *pin) {
    obj_unpin_held(pin);
    if (OBJ_UNLIKELY(obj_refcount(pin->object) == 1))
        obj_pin_is_last_hold(pin);
    obj_decref(pin->object);
}

#endif
