/* objfuzz-confine SCRATCH PROGRAM [ARGUMENT...] runs a program as generated calls are run. */
#include "fuzzers/module/confine.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: objfuzz-confine SCRATCH PROGRAM [ARGUMENT...]\n", stderr);
        return 2;
    }
    confine_and_execute(argv[1], argv + 2, false);
}
