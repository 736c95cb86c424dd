/* Learns which C function drops an exception that a hook has raised, and which raises a SystemError. */
#ifndef OBJFUZZ_EXCEPTIONS_H
#define OBJFUZZ_EXCEPTIONS_H

/* Follows the pending exception, unless one is being followed. */
void interrupt_follow(void);
/* Stops following. Returns the address of the code that dropped it, or NULL if it still exists. That is the
 * innermost function that was running both when it was raised and when it was freed. */
const void *interrupt_dropper(void);
void log_dropper(void);

/* From now on, the stack is noted whenever a SystemError is made. */
void system_errors_watch(void);
void log_last_system_error(void);

#endif
