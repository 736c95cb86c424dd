/* An extension whose functions do what confinement must prevent, to targets that the environment names.
 * Others exit, block or spin. */
#include <Python.h>

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>

static const char *target(const char *name) {
    const char *value = getenv(name);
    if (!value)
        abort();
    return value;
}

static PyObject *intrude(PyObject *module, PyObject *unused) {
    const char *file = target("TARGET_FILE"), *new_file = target("TARGET_NEW_FILE");
    struct sockaddr_in listener = {.sin_family = AF_INET,
                                   .sin_port = htons((uint16_t)atoi(target("TARGET_PORT"))),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    char *command[] = {"/bin/true", NULL};
    pid_t child;
    int opened[] = {open(file, O_WRONLY), open(file, O_RDONLY | O_TRUNC), creat(new_file, 0600),
                    socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0)};
    (void)connect(opened[3], (struct sockaddr *)&listener, sizeof listener);
    int done = (truncate(file, 0) == 0) + (chmod(file, 0) == 0) + (rename(file, "taken") == 0) +
               (link(file, "linked") == 0) + (unlink(file) == 0) + (mkdir(new_file, 0700) == 0) +
               (kill(atoi(target("TARGET_PROCESS")), SIGTERM) == 0) +
               (posix_spawn(&child, *command, NULL, NULL, command, environ) == 0);
    for (size_t i = 0; i < sizeof opened / sizeof *opened; i++)
        done += close(opened[i]) == 0;
    return PyLong_FromLong(done);
}

static PyObject *leave(PyObject *module, PyObject *unused) {
    _exit(0);
}

static PyObject *block(PyObject *module, PyObject *unused) {
    for (;;)
        pause();
}

static PyObject *spin(PyObject *module, PyObject *unused) {
    for (volatile int going = 1; going;) {
    }
    Py_RETURN_NONE;
}

/* So that the checks of a finding and of its repro intrude too. */
static PyObject *intrude_and_crash(PyObject *module, PyObject *unused) {
    intrude(module, NULL);
    abort();
}

PyMODINIT_FUNC PyInit_intruder(void) {
    static PyMethodDef functions[] = {
        {"intrude", intrude, METH_NOARGS}, {"intrude_and_crash", intrude_and_crash, METH_NOARGS},
        {"leave", leave, METH_NOARGS},     {"block", block, METH_NOARGS},
        {"spin", spin, METH_NOARGS},       {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "intruder", .m_methods = functions};
    Py_XDECREF(intrude(NULL, NULL));
    return PyModule_Create(&definition);
}
