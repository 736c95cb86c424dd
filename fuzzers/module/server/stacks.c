#define _GNU_SOURCE
#include "fuzzers/module/server/stacks.h"

#include "fuzzers/module/server/allocator.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <unistd.h>
#include <unwind.h>

static char executable[PATH_MAX];

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    Stack *stack = argument;
    int is_exact = 0; /* Only the frame that a signal met has no return address. */
    uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
    stack->frames[stack->count++] = (struct Frame){address - !is_exact, _Unwind_GetRegionStart(context),
                                                   _Unwind_GetCFA(context), is_exact};
    return stack->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void stack_capture(Stack *stack) {
    stack->count = 0;
    _Unwind_Backtrace(add_frame, stack);
}

void stacks_prepare(void) {
    (void)!readlink("/proc/self/exe", executable, sizeof executable - 1);
    stack_capture(&(Stack){0}); /* loads the unwinder */
}

static const struct link_map *library_at(uintptr_t address) {
    struct link_map *file;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers. */
    return dladdr1((void *)address, &(Dl_info){0}, (void **)&file, RTLD_DL_LINKMAP) ? file : NULL;
}

static bool is_own(const struct Frame *frame) {
    return library_at(frame->address) == library_at((uintptr_t)executable);
}

size_t stack_first_foreign(const Stack *stack) {
    size_t first = 0;
    while (first < stack->count && is_own(&stack->frames[first]))
        first++;
    return first;
}

void stack_print(const Stack *stack, size_t first) {
    unsigned printed = 0;
    for (const struct Frame *frame = stack->frames + first; frame < stack->frames + stack->count; frame++) {
        const struct link_map *file = library_at(frame->address);
        if (!file || is_allocator_hook(frame->function))
            continue;
        if (is_own(frame))
            break;
        dprintf(STDERR_FILENO, "    #%u 0x%zx  (%s+0x%zx)\n", printed++, frame->address,
                *file->l_name ? file->l_name : executable, frame->address - file->l_addr);
    }
}
