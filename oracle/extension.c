/* Makes a program an extension module, for an oracle whose own executable must run it: importing the module
 * runs `main` on sys.argv[1:] and ends the process. */
#include "oracle/interpreter.h"

int main(int argc, char **argv);

static PyObject *run_main(void) {
    unsetenv("LD_PRELOAD"); /* or the symbolizer would load this module too */
    Obj *words = PySys_GetObject("argv");
    int count = (int)PyList_GET_SIZE(words) - 1;
    char *argv[count + 1];
    for (int i = 0; i < count; i++)
        argv[i] = PyBytes_AS_STRING(oracle_require(PyUnicode_EncodeFSDefault(PyList_GET_ITEM(words, i + 1))));
    argv[count] = NULL;
    exit(main(count, argv));
}

PyMODINIT_FUNC PyInit_fuzz_diff(void) {
    return run_main();
}

PyMODINIT_FUNC PyInit_afl_diff(void) {
    return run_main();
}

PyMODINIT_FUNC PyInit_objfuzz_check(void) {
    return run_main();
}
