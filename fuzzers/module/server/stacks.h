/* The C stack at some moment, for the log. */
#ifndef OBJFUZZ_STACKS_H
#define OBJFUZZ_STACKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_FRAMES = 48
};

typedef struct Stack {
    struct Frame {
        uintptr_t address, function, base; /* the last is on the stack */
        bool was_interrupted;              /* by a signal */
    } frames[MOST_FRAMES];
    size_t count;
} Stack;

/* After this, the others are safe in a signal handler. */
void stacks_prepare(void);
void stack_capture(Stack *stack);
/* The position of the first frame that is not the server's own. */
size_t stack_first_foreign(const Stack *stack);
/* Writes the frames from `first` up to the server's next own, in the sanitizers' form, which the harness
 * reads. */
void stack_print(const Stack *stack, size_t first);

#endif
