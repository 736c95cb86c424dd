"""What `--module stdlib` leaves out, and why. It takes every other C module of the standard library."""

_LEFT_OUT = {
    "it reads and writes any address, by design": "_ctypes _remote_debugging",
    "it acts on the system, not in memory": (
        "posix _posixsubprocess _posixshmem _multiprocessing _socket _signal fcntl termios resource syslog "
        "pwd grp _dbm _gdbm _uuid time.clock_settime time.clock_settime_ns time.sleep"
    ),
    "it needs a terminal or a display": "_curses _curses_panel readline _tkinter",
    "it changes the interpreter that runs the programs": (
        "sys gc _imp atexit faulthandler _tracemalloc _lsprof _warnings _locale _sysconfig "
        "_elementtree._set_factories"
    ),
    "it starts threads or interpreters": "_thread _interpreters _interpchannels _interpqueues",
    "its documentation warns that bad data crashes it": "marshal time.pthread_getcpuclockid",
    "it runs the bytecode that it is given unchecked": "_sre.compile _sre.template code function frame",
    "it runs its argument as code, or reaches the running frame": (
        "exec eval __import__ __build_class__ breakpoint globals locals vars input"
    ),
    "its instances would pass for what the checks look for": "SystemError KeyboardInterrupt",
}
REASONS = {name: reason for reason, names in _LEFT_OUT.items() for name in names.split()}
