/* bench-api CASE OBJECTS SECONDS: times one case on the runtime. */
#include "bench/api/library.h"

#include <stdlib.h>

int main(int count, char **arguments) {
    if (count == 4 && obj_runtime_init() == 0 &&
        api_report(arguments[1], strtol(arguments[2], NULL, 10), strtod(arguments[3], NULL)))
        return 0;
    fputs("usage: bench-api CASE OBJECTS SECONDS\n", stderr);
    return 2;
}
