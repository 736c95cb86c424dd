/* The kernel's limits on a process that runs generated calls. They cannot be lifted, and children inherit
 * them.
 *
 * Such a process can read what its user can. It can change files only under its scratch folder, and it cannot
 * open a socket, start a program or signal another process. */
#ifndef OBJFUZZ_CONFINE_H
#define OBJFUZZ_CONFINE_H

#include <stdbool.h>

enum {
    CONFINEMENT_FAILED = 125 /* the exit status, after one line on standard error */
};

/* Becomes the program that argv[0] is the path of, confined, in the scratch folder. One that may fork must
 * call confine_alone in each child. */
_Noreturn void confine_and_execute(const char *scratch, char *const *argv, bool may_fork);
/* Also forbids making processes, and signals to the threads of any other. */
void confine_alone(void);

#endif
