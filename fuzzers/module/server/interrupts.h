/* Follows an exception that a hook has raised, to learn which C function drops it.
 *
 * That is the innermost function that was running both when it was raised and when it was freed. */
#ifndef OBJFUZZ_INTERRUPTS_H
#define OBJFUZZ_INTERRUPTS_H

#include <stdbool.h>

/* Follows the pending exception, unless one is being followed. */
void interrupt_follow(void);
/* Stops following. Returns the address of the code that dropped it, or NULL if it still exists. */
const void *interrupt_dropper(void);

#endif
