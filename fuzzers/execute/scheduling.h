/* Puts the free-threaded runtime under the scheduler's schedule. ThreadSanitizer would see every hand-over as
 * synchronization, so under it the threads run freely, as they do in a build that has no switch points. */
#ifndef OBJFUZZ_SCHEDULING_H
#define OBJFUZZ_SCHEDULING_H

#include "fuzzers/execute/scheduler.h"
#include "objrt.h"

#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define UNDER_THREAD_SANITIZER
#endif
#endif

#if defined(UNDER_THREAD_SANITIZER) || defined(OBJ_NO_SWITCH_POINTS)
#define BACKEND_AT_ONCE_PACE PACE_FREE

static inline void backend_prepare_threads(void) {}
#else
#define BACKEND_AT_ONCE_PACE PACE_SCHEDULED

static inline void reach_switch_point(ObjSwitchPoint kind, const void *address) {
    scheduler_switch_point(__builtin_return_address(0), address);
}

static inline void backend_prepare_threads(void) {
    obj_host.switch_point = reach_switch_point;
    obj_host.wait = scheduler_wait;
}
#endif

#endif
