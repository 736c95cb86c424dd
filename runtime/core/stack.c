/* The guard on C recursion. It measures bytes of stack, not depth, so it holds whatever a frame's size. */
#include "core/stack.h"

#include <sys/resource.h>

enum {
    USUAL_STACK_SIZE = 8 << 20
};

OBJ_THREAD_LOCAL uintptr_t obj_stack_limit, obj_deferral_limit;
static OBJ_THREAD_LOCAL uintptr_t stack_top;

void obj_set_stack_budget(size_t size) {
    stack_top = (uintptr_t)__builtin_frame_address(0);
    obj_stack_limit = stack_top - size;
    obj_deferral_limit = obj_stack_limit + size / 4;
}

void obj_set_default_stack_budget(void) {
    if (stack_top)
        return;
    struct rlimit limit = {.rlim_cur = USUAL_STACK_SIZE};
    getrlimit(RLIMIT_STACK, &limit);
    size_t size = limit.rlim_cur < USUAL_STACK_SIZE ? limit.rlim_cur : USUAL_STACK_SIZE;
    obj_set_stack_budget(size - size / 8);
}

size_t obj_stack_room(void) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here > obj_stack_limit ? here - obj_stack_limit : 0;
}

int obj_raise_stack_overflow(const char *where) {
    size_t used = stack_top - (uintptr_t)__builtin_frame_address(0);
    obj_raise(&obj_exc_RecursionError, "Stack overflow (used %zu kB)%s", used / 1024, where);
    return -1;
}
