/* The executor: a walk of the program's tree that does what CPython's compiler and interpreter would do with
 * the lifted script, reference for reference. Operands are evaluated first to last and released last to
 * first.
 *
 * It is compiled once per use, so that the backend's calls inline. The including file first includes a
 * backend and defines TRACED as 1 (bounded and recorded) or 0 (a script's run, with no recording). Afterwards
 * it defines what machine.inc declares as the driver's. */
#include "fuzzers/execute/execute.h"
#include "fuzzers/execute/trace.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/program/subset.h"
#include "fuzzers/program/tree.h"

#include <assert.h>
#include <string.h>

/* Each part uses those before it. */
/* clang-format off */
#include "fuzzers/execute/sharing.inc"
#include "fuzzers/execute/machine.inc"
#include "fuzzers/execute/describe.inc"
#include "fuzzers/execute/feedback.inc"
#include "fuzzers/execute/variables.inc"
#include "fuzzers/execute/operations.inc"
#include "fuzzers/execute/definitions.inc"
#include "fuzzers/execute/rounds.inc"
#include "fuzzers/execute/expressions.inc"
#include "fuzzers/execute/displays.inc"
#include "fuzzers/execute/calls.inc"
#include "fuzzers/execute/conditions.inc"
#include "fuzzers/execute/targets.inc"
#include "fuzzers/execute/comprehensions.inc"
#include "fuzzers/execute/handlers.inc"
#include "fuzzers/execute/statements.inc"
#include "fuzzers/execute/dispatch.inc"
#include "fuzzers/execute/lifecycle.inc"
/* clang-format on */
