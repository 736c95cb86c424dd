/* libobjrt: Python's object model as a C library, behaving as CPython 3.14.8 does.
 *
 * Ownership is in the signature. `Obj *` is borrowed. `ObjRef` is owned: as a result the caller must
 * release it, as a parameter the callee consumes it (on failure too), as a field it is a strong reference.
 *
 * Failure is NULL or -1 with an exception pending. A look-up that may find nothing returns 1 (found,
 * stored through the last parameter), 0 (absent, NULL stored) or -1. Any call that compares, hashes, looks
 * up or releases an object can run a hook, and a hook can change or free whatever is not held.
 *
 * The library is single-threaded, unless it and its users are compiled with OBJ_FREE_THREADED. */
#ifndef OBJRT_H
#define OBJRT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct Obj Obj;
typedef struct ObjType ObjType;
typedef Obj *ObjRef;
typedef ptrdiff_t ObjSize;
typedef int64_t ObjHash; /* -1 only on failure */
#define OBJ_SIZE_MAX PTRDIFF_MAX

/* ---- What the embedding program provides ---- */

/* Each comes just before its step, but OBJ_AT_UNLOCK just after. */
typedef enum ObjSwitchPoint {
    OBJ_AT_LOCAL_COUNT,
    OBJ_AT_SHARED_COUNT,
    OBJ_AT_LOCK,
    OBJ_AT_UNLOCK,
    OBJ_AT_FIELD
} ObjSwitchPoint;

/* Every member may be NULL. */
typedef struct ObjHost {
    /* Takes what `print` writes, as UTF-8. The default is standard output. */
    void (*write)(const char *text, size_t size);
    /* Takes an exception that nobody can catch. `where` is a str or NULL. The default is standard error. */
    void (*unraisable)(Obj *exception, Obj *where);
    /* Told, before NotImplementedError is raised, that a feature of CPython is missing here. */
    void (*unsupported)(const char *feature);
    /* Told that the runtime is doing the right thing where CPython has the named defect. */
    void (*departure)(const char *defect);
    /* Replaces an object's address wherever Python code can see it: in hashes and in text. */
    uintptr_t (*address_of)(const void *object);
    /* Asked before each allocation; false makes it fail. The release build reuses some blocks unasked. */
    bool (*allow_allocation)(size_t size);
    /* Polled by repr, str and loops that need not end. Returns -1 with an exception to interrupt them. */
    int (*check_signals)(void);

    /* With these two, the host schedules the threads of a free-threaded build. Neither may call the runtime.
     */

    /* Told of each step at which another thread could get in between. */
    void (*switch_point)(ObjSwitchPoint kind, const void *address);
    /* Does all blocking: the thread cannot go on while the word has that value. It may return early. */
    void (*wait)(const uint32_t *word, uint32_t value);
} ObjHost;
extern ObjHost obj_host;

/* ---- Object header and counts ---- */

/* Every count from 2^31 up is immortal, so one that overflows makes its object immortal for good. */
#define OBJ_IMMORTAL_MINIMUM (UINT32_C(1) << 31)
#define OBJ_IMMORTAL_COUNT (UINT32_C(3) << 30)

void obj_dealloc(Obj *object);
#ifdef OBJ_DEBUG
/* Sum of the counts of all mortal objects. */
extern ObjSize obj_total_refcount;
_Noreturn void obj_negative_refcount(Obj *object);
#endif

#ifdef OBJ_FREE_THREADED

/* The type of a field that threads use without a lock. */
#define OBJ_ATOMIC(type) _Atomic(type)
#include "objrt_threads.h"

#else

#define OBJ_ATOMIC(type) type

struct Obj {
    uint32_t refcount;
    uint32_t marks; /* the allocator's and the collector's */
    ObjType *type;
};

#define OBJ_STATIC_HEAD(type_pointer)                                                                        \
    { .refcount = OBJ_IMMORTAL_COUNT, .type = (type_pointer) }

static inline void obj_add_to_total(ObjSize references) {
#ifdef OBJ_DEBUG
    obj_total_refcount += references;
#endif
}

static inline uint32_t obj_refcount(const Obj *object) {
    return object->refcount;
}

static inline bool obj_is_immortal(const Obj *object) {
    return object->refcount >= OBJ_IMMORTAL_MINIMUM;
}

static inline void obj_incref(Obj *object) {
    if (object->refcount < OBJ_IMMORTAL_COUNT) {
        obj_add_to_total(!obj_is_immortal(object));
        object->refcount++;
    }
}

static inline void obj_decref(ObjRef object) {
    if (obj_is_immortal(object))
        return;
#ifdef OBJ_DEBUG
    if (object->refcount == 0)
        obj_negative_refcount(object);
#endif
    obj_add_to_total(-1);
    if (--object->refcount == 0)
        obj_dealloc(object);
}

#endif

/* The start of an object whose type has an `item_size`. */
typedef struct ObjVar {
    Obj head;
    ObjSize size;
} ObjVar;

static inline void obj_xincref(Obj *object) {
    if (object)
        obj_incref(object);
}

static inline void obj_xdecref(ObjRef object) {
    if (object)
        obj_decref(object);
}

static inline ObjRef obj_retain(Obj *object) {
    obj_incref(object);
    return object;
}

static inline ObjRef obj_xretain(Obj *object) {
    obj_xincref(object);
    return object;
}

/* Stores first and releases afterwards, so a finalizer sees the new value. Either may be NULL. */
static inline void obj_replace(ObjRef *field, ObjRef value) {
    ObjRef old = *field;
    *field = value;
    obj_xdecref(old);
}

static inline void obj_clear(ObjRef *field) {
    obj_replace(field, NULL);
}

/* Also takes the object from the collector. */
void obj_make_immortal(Obj *object);
/* Undoes obj_make_immortal. The caller has counted the references that exist; `refcount` is at least 1. */
void obj_make_mortal(Obj *object, uint32_t refcount);

/* ---- Sharing objects between threads. In the default build, these do no more than they must. ---- */

/* A critical section holds an object's lock, which a function that lends the object's contents needs around
 * it. A thread gives up its sections while it waits, so to begin one is like running a hook. Sections end in
 * reverse order, and before their object dies. */
typedef struct ObjSection {
    uint32_t *lock; /* NULL if it had nothing to take */
    struct ObjSection *outer;
} ObjSection;

#ifdef OBJ_FREE_THREADED
void obj_section_begin(ObjSection *section, const Obj *object); /* takes NULL too */
void obj_section_end(ObjSection *section);
/* Between these two, which nest, every other thread is detached or waits. */
void obj_world_stop(void);
void obj_world_start(void);
#else
static inline void obj_section_begin(ObjSection *section, const Obj *object) {}
static inline void obj_section_end(ObjSection *section) {}
static inline void obj_world_stop(void) {}
static inline void obj_world_start(void) {}
#endif

/* These two use a field under the lock of the object that has it. The value may be NULL. */
static inline ObjRef obj_field_get(const Obj *owner, const ObjRef *field) {
    ObjSection section;
    obj_section_begin(&section, owner);
    ObjRef value = obj_xretain(*field);
    obj_section_end(&section);
    return value;
}

static inline void obj_field_set(Obj *owner, ObjRef *field, ObjRef value) {
    ObjSection section;
    obj_section_begin(&section, owner);
    ObjRef old = *field;
    *field = value;
    obj_section_end(&section);
    obj_xdecref(old);
}

/* ---- Types ---- */

typedef enum ObjCompareOp {
    OBJ_LT,
    OBJ_LE,
    OBJ_EQ,
    OBJ_NE,
    OBJ_GT,
    OBJ_GE
} ObjCompareOp;

typedef enum ObjBinaryOp {
    OBJ_ADD,
    OBJ_SUBTRACT,
    OBJ_MULTIPLY,
    OBJ_MATRIX_MULTIPLY,
    OBJ_TRUE_DIVIDE,
    OBJ_FLOOR_DIVIDE,
    OBJ_REMAINDER,
    OBJ_LSHIFT,
    OBJ_RSHIFT,
    OBJ_AND,
    OBJ_XOR,
    OBJ_OR,
    OBJ_DIVMOD, /* has no in-place form */
    OBJ_POWER   /* has slots of its own, which take a modulus */
} ObjBinaryOp;

typedef enum ObjUnaryOp {
    OBJ_NEGATIVE,
    OBJ_POSITIVE,
    OBJ_ABSOLUTE,
    OBJ_INVERT
} ObjUnaryOp;

/* An operator's slot is told its operator, so that one function can serve several. */
typedef ObjRef (*ObjBinaryFn)(Obj *left, Obj *right, ObjBinaryOp op);
typedef ObjRef (*ObjPowerFn)(Obj *base, Obj *exponent, Obj *modulus); /* the modulus may be None */
typedef ObjRef (*ObjUnaryFn)(Obj *self, ObjUnaryOp op);

/* A non-zero result ends the walk and is passed on. */
typedef int (*ObjVisitor)(Obj *referent, void *context);
#define OBJ_VISIT(referent)                                                                                  \
    do {                                                                                                     \
        int visit_result_ = (referent) ? visit((Obj *)(referent), context) : 0;                              \
        if (visit_result_)                                                                                   \
            return visit_result_;                                                                            \
    } while (0)

typedef ObjRef (*ObjCallFn)(Obj *self, Obj *const *args, ObjSize count);

/* The keyword arguments of a call, of which there is at least one. They are either in a dict, or they are a
 * tuple of names and an array of values. obj_keywords_next reads both forms. */
typedef struct ObjKeywords {
    Obj *dict;
    Obj *names;
    Obj *const *values;
} ObjKeywords;

typedef ObjRef (*ObjKeywordCallFn)(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords);
typedef ObjRef (*ObjKeywordCreateFn)(ObjType *type, Obj *const *args, ObjSize count,
                                     const ObjKeywords *keywords);

/* The descriptor checks the first two arities, in CPython's words, before the function runs. */
typedef enum ObjArity {
    OBJ_NO_ARGS,
    OBJ_ONE_ARG,
    OBJ_ANY_ARGS
} ObjArity;

typedef enum ObjBinding {
    OBJ_BIND_INSTANCE,
    OBJ_BIND_CLASS,
    OBJ_BIND_NOTHING
} ObjBinding;

/* Tables of these three end with a row of zeros. */
typedef struct ObjMethodDef {
    const char *name;
    ObjCallFn call;
    ObjArity arity;
    ObjBinding binding;
    /* Runs instead of `call` if there are keywords; NULL refuses them. If `call` is NULL it always runs, and
     * gets NULL for no keywords. */
    ObjKeywordCallFn call_keywords;
    bool wants_dict; /* `call_keywords` gets its keywords in a dict; otherwise it gets names */
} ObjMethodDef;

/* An ObjRef field, shown as an attribute. */
typedef struct ObjMemberDef {
    const char *name;
    ObjSize offset;
    bool read_only;
    bool unset_is_error; /* else NULL reads as None */
} ObjMemberDef;

typedef struct ObjGetSetDef {
    const char *name;
    ObjRef (*get)(Obj *self);
    int (*set)(Obj *self, Obj *value); /* a NULL value deletes */
} ObjGetSetDef;

enum {
    OBJ_TYPE_READY = 1 << 0,
    OBJ_TYPE_HEAP = 1 << 1, /* a class made at run time; its instances hold a reference to it */
    OBJ_TYPE_SUBCLASSABLE = 1 << 2,
    OBJ_TYPE_GC = 1 << 3,
    OBJ_TYPE_ABSTRACT = 1 << 4,
    OBJ_TYPE_MANAGED_DICT = 1 << 5,      /* `__dict__` is stored before the object */
    OBJ_TYPE_MANAGED_WEAKLIST = 1 << 6,  /* so is the list of weak references */
    OBJ_TYPE_INLINE_VALUES = 1 << 7,     /* attribute values follow the object; the class has their names */
    OBJ_TYPE_METHOD_DESCRIPTOR = 1 << 8, /* binding, then calling, equals calling with self first */
    OBJ_TYPE_OMITS_BUILTIN = 1 << 9,     /* its MRO leaves out the built-in whose layout it has */
    /* Set on the built-in and inherited, for subclass tests without a walk. */
    OBJ_TYPE_IS_INT = 1 << 16,
    OBJ_TYPE_IS_FLOAT = 1 << 17,
    OBJ_TYPE_IS_STR = 1 << 18,
    OBJ_TYPE_IS_BYTES = 1 << 19,
    OBJ_TYPE_IS_TUPLE = 1 << 20,
    OBJ_TYPE_IS_LIST = 1 << 21,
    OBJ_TYPE_IS_DICT = 1 << 22,
    OBJ_TYPE_IS_SET = 1 << 23,
    OBJ_TYPE_IS_FROZENSET = 1 << 24,
    OBJ_TYPE_IS_TYPE = 1 << 25,
    OBJ_TYPE_IS_EXCEPTION = 1 << 26,
    OBJ_TYPE_IS_WEAKREF = 1 << 27, /* `weakref.ref`, not the proxies */
};

/* Define one statically with `.head = OBJ_STATIC_HEAD(&obj_type_type)`, then call obj_type_ready. Slots
 * left NULL are inherited by CPython's rules. In the storing slots a NULL value deletes. */
struct ObjType {
    Obj head;
    const char *name; /* UTF-8, with the module in front unless that is builtins */
    ObjSize basic_size;
    ObjSize item_size;
    ObjSize dict_offset;     /* of an ObjRef field; 0 for none or managed */
    ObjSize weaklist_offset; /* of an `Obj *` field; 0 for none or managed */
    uint32_t flags;
    ObjType *base; /* NULL means object; a class holds a reference to it */

    void (*dealloc)(Obj *self); /* releases the fields, then calls obj_free */
    void (*finalize)(Obj *self);
    int (*traverse)(Obj *self, ObjVisitor visit, void *context);
    void (*clear)(Obj *self);
    /* A last resort, for garbage that is still in a cycle after every `clear`. CPython leaks those. */
    void (*sever)(Obj *self);

    ObjRef (*create)(ObjType *type, Obj *const *args, ObjSize count); /* __new__ */
    int (*init)(Obj *self, Obj *const *args, ObjSize count);
    /* Stands for create and init when exactly this type is called, but not by `__call__`. Never inherited. */
    ObjRef (*construct)(ObjType *type, Obj *const *args, ObjSize count);
    ObjCallFn call;

    /* Each of these runs instead of its namesake above if the call has keywords, and is inherited with it.
     * NULL refuses keywords, except that `create` leaves them to a type's own `init`. */
    ObjKeywordCreateFn create_keywords;
    int (*init_keywords)(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords);
    ObjKeywordCreateFn construct_keywords;
    ObjKeywordCallFn call_keywords;

    ObjRef (*repr)(Obj *self);
    ObjRef (*str)(Obj *self);
    ObjHash (*hash)(Obj *self);
    ObjRef (*compare)(Obj *self, Obj *other, ObjCompareOp op);
    int (*truth)(Obj *self);
    ObjRef (*index)(Obj *self);
    ObjRef (*to_int)(Obj *self);
    ObjRef (*to_float)(Obj *self);

    /* The type may be that of either operand of `binary`, and of any of `power`. These and the in-place slots
     * return NotImplemented for operands that they do not take. */
    ObjBinaryFn binary[OBJ_POWER];
    ObjPowerFn power;
    ObjBinaryFn in_place[OBJ_DIVMOD];
    ObjPowerFn in_place_power;
    ObjUnaryFn unary[OBJ_INVERT + 1];
    /* What `+` and `*` fall back on for a sequence. The count may be negative. */
    ObjBinaryFn concat, in_place_concat;
    ObjRef (*repeat)(Obj *self, ObjSize count);
    ObjRef (*in_place_repeat)(Obj *self, ObjSize count);

    ObjRef (*get_attr)(Obj *self, Obj *name);
    int (*set_attr)(Obj *self, Obj *name, Obj *value);
    ObjRef (*descr_get)(Obj *self, Obj *instance, Obj *owner); /* either may be NULL */
    int (*descr_set)(Obj *self, Obj *instance, Obj *value);

    ObjSize (*mapping_length)(Obj *self);
    ObjRef (*subscript)(Obj *self, Obj *key);
    int (*assign_subscript)(Obj *self, Obj *key, Obj *value);
    ObjSize (*sequence_length)(Obj *self);
    ObjRef (*item)(Obj *self, ObjSize index);
    int (*assign_item)(Obj *self, ObjSize index, Obj *value);
    int (*contains)(Obj *self, Obj *value);
    ObjRef (*iter)(Obj *self);
    ObjRef (*next)(Obj *self); /* NULL with nothing pending also means exhausted */

    const ObjMethodDef *methods;
    const ObjMemberDef *members;
    const ObjGetSetDef *getsets;

    /* The runtime fills in the rest. */
    ObjRef dict;
    ObjRef bases;
    ObjRef mro;
    OBJ_ATOMIC(uint64_t) version; /* key of the attribute cache; 0 when there is none */
    Obj *weaklist;
    Obj **subclasses; /* of a class, oldest first */
    ObjSize subclass_count;
    ObjSize subclass_capacity;
    struct ObjKeys *shared_keys;
#ifdef OBJ_FREE_THREADED
    uint64_t cache_key;
#endif
};

extern ObjType obj_object_type, obj_type_type, obj_none_type, obj_not_implemented_type, obj_bool_type,
    obj_int_type, obj_float_type, obj_str_type, obj_bytes_type, obj_tuple_type, obj_list_type, obj_dict_type,
    obj_set_type, obj_frozenset_type, obj_slice_type, obj_range_type, obj_function_type, obj_method_type,
    obj_cell_type, obj_weakref_type, obj_proxy_type, obj_callable_proxy_type, obj_property_type,
    obj_staticmethod_type, obj_classmethod_type, obj_super_type;

int obj_type_ready(ObjType *type);
bool obj_type_is_subtype(const ObjType *type, const ObjType *base);
/* Searches the MRO. NULL, with nothing pending, when absent. */
ObjRef obj_type_lookup(ObjType *type, Obj *name);
/* Call after changing a type's dict directly. A static type must not change once there are other threads. */
void obj_type_modified(ObjType *type);

static inline bool obj_has_flag(const Obj *object, uint32_t flags) {
    return (object->type->flags & flags) != 0;
}

static inline bool obj_type_check(const Obj *object, const ObjType *type) {
    return object->type == type || obj_type_is_subtype(object->type, type);
}

/* ---- Start-up ---- */

/* Readies the built-in types; later calls do nothing. String hashes are those of PYTHONHASHSEED=0. */
int obj_runtime_init(void);
/* Allows the runtime this much C stack below the caller; past it comes RecursionError. */
void obj_set_stack_budget(size_t size);
/* How much of that is left below the caller. */
size_t obj_stack_room(void);
/* Runs a collection that is due, then the host's check_signals. */
int obj_check_signals(void);
/* A built-in by its Python name, such as "len", "KeyError" or "gc.collect"; NULL if there is none. */
Obj *obj_builtin(const char *name);

/* ---- Life ---- */

/* Sets the count and the type of memory from obj_memory_alloc, for a type with nothing before its header. */
ObjRef obj_init(void *memory, ObjType *type);
/* These two leave the body uninitialised and the object untracked. */
ObjRef obj_new(ObjType *type);
ObjRef obj_new_var(ObjType *type, ObjSize size);
/* Zeroed, and tracked if the type is collected. Right for any subclass. */
ObjRef obj_generic_alloc(ObjType *type, ObjSize size);
ObjRef obj_generic_create(ObjType *type, Obj *const *args, ObjSize count);
/* Frees the memory. A class's own dealloc releases the reference to the class. */
void obj_free(Obj *object);
/* How many of its references this thread holds only for safety across a hook, where CPython has none. */
uint32_t obj_pin_count(const Obj *object);
void obj_call_finalizer(Obj *object);
/* For a dealloc slot. True if the finalizer resurrected the object, which ends the deallocation. */
bool obj_finalizer_resurrects(Obj *object);

/* On failure these raise MemoryError. */
void *obj_memory_alloc(size_t size);
void *obj_memory_calloc(size_t count, size_t size);
void *obj_memory_realloc(void *memory, size_t size);
void obj_memory_free(void *memory);

/* ---- Collector ---- */

enum {
    OBJ_GENERATIONS = 3
};

void obj_gc_track(Obj *object);
void obj_gc_untrack(Obj *object); /* harmless on an untracked object */
bool obj_gc_is_tracked(const Obj *object);
bool obj_gc_is_finalized(const Obj *object);
/* Collects a generation and the younger ones, even while disabled. Returns the size of the garbage. */
ObjSize obj_gc_collect(int generation);
/* An allocation past the threshold makes a collection due. obj_gc_run_if_due, at a safe point, runs it. */
void obj_gc_enable(bool enabled);
bool obj_gc_is_enabled(void);
void obj_gc_set_threshold(int generation, int threshold);
void obj_gc_run_if_due(void);
/* Visits every tracked object. The visitor must not allocate or release. */
int obj_gc_visit_tracked(ObjVisitor visit, void *context);

/* ---- Checks ---- */

/* Objects made since obj_runtime_init and not yet freed, and likewise blocks of any kind. */
ObjSize obj_live_count(void);
ObjSize obj_live_blocks(void);
/* Writes the repr, or the str. */
int obj_print(Obj *object, FILE *stream, bool as_str);
/* Writes address, count, type and repr, and keeps a pending exception. Safe on NULL. */
void obj_dump(Obj *object, FILE *stream);
#ifdef OBJ_DEBUG
/* Visits the table of live objects, oldest first. The visitor must not allocate or release. */
int obj_visit_live(ObjVisitor visit, void *context);
/* Whether the memory bears the fill of a freed object. */
bool obj_is_freed(const Obj *object);
/* Makes allocation under ASan much quicker from now on, if the program often frees all that it has made
 * since. ASan finds the same faults, but its reports no longer say where a block came from. */
void obj_use_region(void);
/* Visits each reference that the embedding program holds, once per reference. */
typedef int (*ObjRootWalker)(ObjVisitor visit, void *context);
/* Checks each live object's consistency, its count against an independent walk of the heap, and the
 * weak-reference and collector lists. No runtime call may be in progress, other than function bodies
 * entered by obj_function_call_consuming. Returns NULL, or the first fault in static storage. */
const char *obj_check_heap(ObjRootWalker roots);
#endif

/* ---- Errors ---- */

extern ObjType obj_exc_BaseException, obj_exc_Exception, obj_exc_AssertionError, obj_exc_AttributeError,
    obj_exc_IndexError, obj_exc_KeyError, obj_exc_KeyboardInterrupt, obj_exc_LookupError, obj_exc_MemoryError,
    obj_exc_NameError, obj_exc_NotImplementedError, obj_exc_OverflowError, obj_exc_RecursionError,
    obj_exc_ReferenceError, obj_exc_RuntimeError, obj_exc_StopIteration, obj_exc_SystemError,
    obj_exc_SystemExit, obj_exc_TypeError, obj_exc_UnboundLocalError, obj_exc_ValueError;

/* Raises with a message made by obj_str_format. Returns NULL. */
ObjRef obj_raise(ObjType *type, const char *format, ...);
/* Raises `type(argument)`, or `type()` for NULL; a tuple stays one argument. Returns NULL. */
ObjRef obj_raise_with(ObjType *type, Obj *argument);
/* Raises an instance, chaining the exception being handled as its context. Returns NULL. */
ObjRef obj_raise_instance(ObjRef exception);
/* As `raise` does: if the instance's class is no subclass of `type`, it becomes the argument of a new one. */
void obj_raise_as(ObjType *type, ObjRef exception);
ObjRef obj_raise_no_memory(void);
/* Tells the host and raises NotImplementedError. The format is printf's. Returns NULL. */
ObjRef obj_raise_unsupported(const char *format, ...) __attribute__((format(printf, 1, 2)));

bool obj_error_occurred(void);
bool obj_error_matches(const ObjType *type);
ObjRef obj_error_take(void);
/* Makes an exception, or none for NULL, pending without touching its context. */
void obj_error_restore(ObjRef exception);
void obj_error_clear(void);
/* Hands the pending exception to the host. The format, obj_str_format's, says where it arose. */
void obj_error_write_unraisable(const char *format, ...);
/* The exception whose handler is running, or NULL. Returns the previous one. */
ObjRef obj_error_swap_handled(ObjRef exception);
Obj *obj_error_handled(void);
Obj *obj_exception_args(Obj *exception); /* a tuple; NULL once the collector has cleared it */
void obj_exception_set_cause(Obj *exception, ObjRef cause);
ObjRef obj_exception_traceback(Obj *exception); /* NULL, with nothing pending, if it has none */

/* ---- Protocols ---- */

ObjRef obj_repr(Obj *object);
ObjRef obj_str(Obj *object);
ObjRef obj_ascii(Obj *object);
ObjRef obj_bytes(Obj *object);
ObjRef obj_format(Obj *object, Obj *spec); /* the spec is a str or NULL */
/* The cycle guard of a repr slot: 0 on entry, 1 if the object is already being shown, -1 on failure. */
int obj_repr_enter(Obj *object);
void obj_repr_leave(Obj *object);

ObjRef obj_compare(Obj *left, Obj *right, ObjCompareOp op);
int obj_compare_bool(Obj *left, Obj *right, ObjCompareOp op); /* an object equals itself unasked */
ObjHash obj_hash(Obj *object);
ObjHash obj_hash_address(Obj *object);
ObjHash obj_hash_not_implemented(Obj *object); /* the slot of an unhashable type */
int obj_is_true(Obj *object);
int obj_not(Obj *object);
ObjSize obj_length(Obj *object);
ObjSize obj_length_hint(Obj *object, ObjSize fallback);

ObjRef obj_get_attr(Obj *object, Obj *name);
int obj_get_optional_attr(Obj *object, Obj *name, ObjRef *value);
int obj_has_attr(Obj *object, Obj *name);
int obj_set_attr(Obj *object, Obj *name, Obj *value); /* a NULL value deletes */
ObjRef obj_generic_get_attr(Obj *object, Obj *name);
int obj_generic_set_attr(Obj *object, Obj *name, Obj *value);
/* 1: `*method` is unbound and wants the object first. 0: it is the attribute, or NULL on failure. */
int obj_get_method(Obj *object, Obj *name, ObjRef *method);

#ifndef OBJ_FREE_THREADED
/* What one place in a program remembers about the last class whose instance it used. Start from zeros and
 * the name, an interned str that outlasts it. No static type may change afterwards. */
typedef struct ObjInlineCache {
    Obj *name;
    uint64_t version;
    ObjSize key_count, index;
    Obj *inherited;
    bool is_own;
} ObjInlineCache;

/* As their namesakes above, but quicker when they meet the same class again. */
ObjRef obj_get_attr_cached(Obj *object, ObjInlineCache *cache);
int obj_set_attr_cached(Obj *object, ObjInlineCache *cache, Obj *value);
int obj_get_method_cached(Obj *object, ObjInlineCache *cache, ObjRef *method);
/* The attribute, if the cache knows it and no descriptor has to be asked; else NULL. Runs no hook. */
Obj *obj_peek_attr(const Obj *object, const ObjInlineCache *cache);
#endif

/* Looks a special method up on the type and binds it. */
int obj_lookup_special(Obj *object, Obj *name, ObjRef *method);
/* The same, as `with` does it. A function stays unbound, and then `*self` is the object; otherwise it is
 * NULL. A missing method gives NULL with nothing pending. */
ObjRef obj_lookup_special_method(Obj *object, Obj *name, ObjRef *self);
ObjRef obj_dir(Obj *object);
int obj_is_instance(Obj *object, Obj *classes);
int obj_is_subclass(Obj *derived, Obj *classes);
int obj_is_abstract(Obj *object); /* takes NULL too */

ObjRef obj_get_item(Obj *object, Obj *key);
int obj_set_item(Obj *object, Obj *key, Obj *value);
int obj_del_item(Obj *object, Obj *key);
int obj_get_optional_item(Obj *object, Obj *key, ObjRef *value); /* absent is KeyError */
ObjRef obj_get_item_string(Obj *object, const char *key);
int obj_set_item_string(Obj *object, const char *key, Obj *value);
int obj_del_item_string(Obj *object, const char *key);
bool obj_is_sequence(const Obj *object);
ObjSize obj_sequence_length(Obj *object);
ObjRef obj_sequence_get_item(Obj *object, ObjSize index);
int obj_sequence_set_item(Obj *object, ObjSize index, Obj *value); /* a NULL value deletes */

ObjRef obj_iter(Obj *object);
bool obj_is_iterable(const Obj *object); /* runs no hook */
ObjRef obj_next(Obj *iterator);          /* NULL with nothing pending when exhausted */
bool obj_is_iterator(const Obj *object);
ObjRef obj_self_iter(Obj *object);
ObjRef obj_next_not_implemented(Obj *object); /* the slot of a class that has no __next__ */
int obj_contains(Obj *container, Obj *value);
/* Unpacks as an assignment does. Stores `before` items; then, unless `after` is -1, a list of the starred
 * ones and `after` more. Failure stores nothing. */
int obj_unpack(Obj *iterable, int before, int after, ObjRef *items);

ObjRef obj_call(Obj *callable, Obj *const *args, ObjSize count);
ObjRef obj_call_with_self(Obj *callable, Obj *self, Obj *const *args, ObjSize count);
ObjRef obj_call_method(Obj *object, Obj *name, Obj *const *args, ObjSize count);
bool obj_is_callable(const Obj *object);
/* `names` is a tuple of distinct strs, or NULL. Their values follow the `count` positional arguments. */
ObjRef obj_call_keywords(Obj *callable, Obj *const *args, ObjSize count, Obj *names);
/* `callable(*args, **keywords)`, for a tuple and a dict or NULL. */
ObjRef obj_call_dict(Obj *callable, Obj *args, Obj *keywords);
/* Start with `*position` at 0. Takes NULL as no keywords. */
bool obj_keywords_next(const ObjKeywords *keywords, ObjSize *position, Obj **name, Obj **value);
/* Adds `**mapping` to the dict of keywords for a call. The errors are a call's, and name the callable. */
int obj_keywords_merge(Obj *callable, Obj *keywords, Obj *mapping);
/* How errors name a callable: "module.qualname()", or its str if it has no `__qualname__`. */
ObjRef obj_callable_description(Obj *callable);

ObjRef obj_binary(Obj *left, Obj *right, ObjBinaryOp op);
ObjRef obj_in_place(Obj *left, Obj *right, ObjBinaryOp op);
ObjRef obj_power(Obj *base, Obj *exponent, Obj *modulus); /* the modulus may be None */
ObjRef obj_unary(Obj *object, ObjUnaryOp op);

/* An int, perhaps of a subclass, by `__index__`. */
ObjRef obj_index(Obj *object);
/* On overflow raises `overflow`, or clamps if that is NULL. */
ObjSize obj_index_as_size(Obj *object, ObjType *overflow);

/* ---- Singletons and numbers ---- */

extern Obj obj_none_object, obj_not_implemented_object;
extern struct ObjInt obj_true_object, obj_false_object;
/* All four are immortal, so each serves as an ObjRef as it is. */
#define OBJ_NONE (&obj_none_object)
#define OBJ_NOT_IMPLEMENTED (&obj_not_implemented_object)
#define OBJ_TRUE ((Obj *)&obj_true_object)
#define OBJ_FALSE ((Obj *)&obj_false_object)

static inline ObjRef obj_bool(bool value) {
    return value ? OBJ_TRUE : OBJ_FALSE;
}

ObjRef obj_int_new(int64_t value);
/* Hexadecimal digits, with an optional minus sign in front. */
ObjRef obj_int_from_hex(const char *digits, size_t size);
/* False, with nothing raised, if the int does not fit. */
bool obj_int_to_int64(const Obj *integer, int64_t *value);
int obj_int_sign(const Obj *integer);
ObjHash obj_int_hash(Obj *integer);
ObjRef obj_int_add(Obj *left, Obj *right);
ObjRef obj_int_subtract(Obj *left, Obj *right);
ObjRef obj_float_new(double value);
double obj_float_value(const Obj *number);

/* ---- Text ---- */

/* Encoded surrogates pass; other bytes that are not UTF-8 become U+FFFD. */
ObjRef obj_str_from_utf8(const char *text, size_t size);
ObjRef obj_str_new(const char *text);
/* printf's %s %.Ns %c %d %u %x %zd %zu %%, and: %U a str; %S, %R and %A an object's str, repr and ascii;
 * %T the full name of an object's type; %N the full name of a type; %p an object's address. */
ObjRef obj_str_format(const char *format, ...);
ObjRef obj_str_vformat(const char *format, va_list arguments);
/* Swaps an exact str for the one shared copy, which stays mortal. Cannot fail. */
void obj_str_intern(ObjRef *text);
/* The interned, immortal str for ASCII text that lives as long as the process. It takes no memory through the
 * host, so it cannot fail. */
Obj *obj_static_name(const char *text);
ObjSize obj_str_length(const Obj *text);
/* The code points, each `*width` (1, 2 or 4) bytes wide: the narrowest that holds them all. */
const void *obj_str_data(const Obj *text, int *width);
/* Valid while the str lives, and ends with a NUL. A surrogate raises UnicodeEncodeError. */
const char *obj_str_utf8(Obj *text, ObjSize *size);
ObjRef obj_str_join(Obj *separator, Obj *const *items, ObjSize count);
ObjRef obj_bytes_new(const char *data, size_t size);
const char *obj_bytes_data(const Obj *bytes, ObjSize *size);

/* ---- Containers. These take subclasses too, and ignore what those override. ---- */

/* Born untracked if no item can be part of a cycle. */
ObjRef obj_tuple_from_array(Obj *const *items, ObjSize count);
ObjRef obj_tuple_from_iterable(Obj *iterable);
Obj *const *obj_tuple_items(const Obj *tuple, ObjSize *count);

ObjRef obj_list_from_array(Obj *const *items, ObjSize count);
ObjRef obj_list_from_iterable(Obj *iterable);
int obj_list_append(Obj *list, Obj *item);
int obj_list_extend(Obj *list, Obj *iterable);
int obj_list_sort(Obj *list);
/* Valid until the list changes. */
Obj *const *obj_list_items(const Obj *list, ObjSize *count);

ObjRef obj_dict_new(void);
/* As a display makes it, from `count` keys that are each followed by their value. */
ObjRef obj_dict_from_pairs(Obj *const *pairs, ObjSize count);
ObjRef obj_dict_copy(Obj *dict);
ObjSize obj_dict_size(const Obj *dict);
int obj_dict_get(Obj *dict, Obj *key, ObjRef *value);
int obj_dict_set(Obj *dict, Obj *key, Obj *value);
int obj_dict_set_consuming(Obj *dict, ObjRef key, ObjRef value);
int obj_dict_delete(Obj *dict, Obj *key);
/* Takes a dict, or anything with `keys` and `__getitem__`. */
int obj_dict_update(Obj *dict, Obj *other);
void obj_dict_clear(Obj *dict);
/* Start with `*position` at 0. Runs no hook. */
bool obj_dict_next(const Obj *dict, ObjSize *position, Obj **key, Obj **value);

/* The iterable may be NULL. */
ObjRef obj_set_new(Obj *iterable);
ObjRef obj_frozenset_new(Obj *iterable);
int obj_set_add(Obj *set, Obj *key);
int obj_set_add_consuming(Obj *set, ObjRef key);
int obj_set_update(Obj *set, Obj *iterable);
ObjSize obj_set_size(const Obj *set);
bool obj_set_next(const Obj *set, ObjSize *position, Obj **key);

ObjRef obj_slice_new(Obj *start, Obj *stop, Obj *step);

/* ---- Cells and weak references ---- */

/* A NULL value is the empty cell; obj_cell_get gives NULL for it with nothing pending. */
ObjRef obj_cell_new(Obj *value);
ObjRef obj_cell_get(Obj *cell);
void obj_cell_set(Obj *cell, Obj *value);

/* The callback may be NULL or None. */
ObjRef obj_weakref_new(Obj *target, Obj *callback);
ObjRef obj_proxy_new(Obj *target, Obj *callback);
/* Takes a ref or a proxy; absent means dead. */
int obj_weakref_get(Obj *reference, ObjRef *target);
/* For a dealloc slot: kills the weak references, then runs their callbacks. */
void obj_clear_weakrefs(Obj *object);
/* Kills the weak references of any object, live ones too. */
void obj_clear_weakrefs_no_callbacks(Obj *object);

/* ---- Functions. The embedding program supplies their bodies. ---- */

typedef struct ObjFrame ObjFrame;

/* Outlives every function made from it. */
typedef struct ObjCode {
    ObjRef (*run)(ObjFrame *frame);
    const void *data;
    Obj *const *parameter_names; /* the positional ones, then the keyword-only ones */
    ObjSize parameter_count;     /* of the positional ones */
    /* In order: the named parameters, `*args`, `**keywords`, the rest, and the closure's cells. */
    ObjSize local_count;
    ObjSize positional_only_count;
    ObjSize keyword_only_count;
    bool has_star_args;
    bool has_star_keywords;
} ObjCode;

/* A call in progress. Its locals are released last to first, unless a traceback keeps them. */
struct ObjFrame {
    const ObjCode *code;
    ObjRef function;
    ObjRef *locals; /* NULL where unbound */
    ObjRef names;   /* the namespace of a class body, else NULL */
    ObjRef escaped; /* the object that takes over the references when a traceback has this frame */
    ObjFrame *caller;
};

/* All but `code`, `name` and `qualname` may be NULL. `defaults` and `closure` are tuples, and
 * `keyword_defaults` is a dict. `globals` is only kept alive. A free-threaded build frees a `top_level`
 * function, one defined directly in a module or a class, only in a collection. */
typedef struct ObjFunctionParts {
    const ObjCode *code;
    Obj *name, *qualname, *doc, *globals, *defaults, *closure;
    bool top_level;
    Obj *keyword_defaults;
} ObjFunctionParts;

ObjRef obj_function_new(const ObjFunctionParts *parts);
/* As the interpreter calls a function: the frame takes over the caller's references. */
ObjRef obj_function_call_consuming(ObjRef function, ObjRef *args, ObjSize count);
/* The same with the arguments of obj_call_keywords. It takes over the values of the keywords too. */
ObjRef obj_function_call_keywords_consuming(ObjRef function, ObjRef *args, ObjSize count, Obj *names);
ObjRef obj_method_new(Obj *function, Obj *self);
Obj *obj_method_function(const Obj *method);
Obj *obj_method_self(const Obj *method);
/* Adds the running frame to the pending exception's traceback. */
void obj_traceback_here(int line);
/* The line of the innermost entry, or 0. */
int obj_traceback_line(Obj *exception);
/* The class statement. The body is a function that fills its frame's `names` and returns the `__class__`
 * cell or None. The metaclass may be NULL. For keywords, call the built-in `__build_class__`. */
ObjRef obj_build_class(Obj *body, Obj *name, Obj *const *bases, ObjSize base_count, Obj *metaclass);

#endif
