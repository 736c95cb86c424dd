/* Start-up, and the embedding program's hooks. */
#include "builtins/builtins.h"
#include "core/gc.h"
#include "core/stack.h"
#include "types/exceptions/exception.h"
#include "types/numbers/int.h"
#include "types/text/bytes.h"
#include "types/text/str.h"

ObjHost obj_host;

/* Each ends with NULL. */
extern ObjType *const obj_classes_types[], *const obj_scalars_types[], *const obj_tables_types[],
                                                                           *const obj_sequences_types[];

static ObjType *const first_types[] = {&obj_object_type, &obj_type_type, NULL};
static ObjType *const core_types[] = {&obj_cell_type, &obj_weakref_type, &obj_proxy_type,
                                      &obj_callable_proxy_type, NULL};

static ObjType *const *const type_lists[] = {first_types,        obj_classes_types,   obj_scalars_types,
                                             obj_tables_types,   obj_sequences_types, core_types,
                                             obj_exception_types};

static void make_names(void) {
    /* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines these. */
    extern ObjNameUse __start_obj_name_uses[], __stop_obj_name_uses[];
    for (ObjNameUse *use = __start_obj_name_uses; use < __stop_obj_name_uses; use++)
        use->name = obj_static_name(use->text);
}

int obj_runtime_init(void) {
    static bool started;
    if (started)
        return 0;
#ifdef OBJ_FREE_THREADED
    obj_thread_enter();
#endif
    obj_set_default_stack_budget();
    obj_gc_open_homes();
    obj_make_shared_ints();
    obj_make_shared_bytes();
    obj_make_shared_strs();
    make_names();
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(type_lists); i++)
        for (ObjType *const *type = type_lists[i]; *type; type++)
            if (obj_type_ready(*type) < 0)
                return -1;
    if (obj_exception_group_add_base() < 0 || obj_builtins_init() < 0)
        return -1;
    obj_gc_end_start_up();
    obj_memory_end_start_up();
    started = true;
    return 0;
}

int obj_check_signals(void) {
    obj_yield_to_stop();
    obj_gc_run_if_due();
    return obj_host.check_signals ? obj_host.check_signals() : 0;
}
