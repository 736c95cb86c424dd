class threads:
    import atexit
    import functools
    import operator
    import queue
    import threading
    from builtins import BaseException, RuntimeError, enumerate, len, map, min

    bells = (*map(operator.call, [queue.SimpleQueue] * 4),)
    own, living, exiting, parts, stack_size = threading.local(), {}, set(), {}, 8 << 20
    line, failures, freely, kept = [], {}, False, []

    @classmethod
    def number(cls):
        return cls.own.__dict__.get("number", 0)

    @classmethod
    def exit(cls):
        cls.exiting |= {cls.number()} - {0}

    @classmethod
    def preempt(cls, points):
        pass  # only objfuzz's own scheduler can stop a thread inside an operation

    @classmethod
    def pass_turn(cls):
        if cls.line and not cls.freely:
            cls.line.append(cls.line.pop(0))
            cls.wait(cls.line[0])

    @classmethod
    def at_once(cls, *parts):
        cls.in_turn(*parts, freely=True)

    @classmethod
    def in_turn(cls, *parts, freely=False):
        if cls.parts:
            raise cls.RuntimeError("the threads are busy")
        cls.parts = {n: part for n, part in cls.enumerate(parts) if n == 0 or part is not None}
        cls.line, cls.freely = [] if freely else [*cls.parts], freely
        for n in [*cls.parts][1:]:
            if n not in cls.living:
                cls.stack_size += 4096  # CPython knows a thread by its stack, so none may get an old one
                cls.threading.stack_size(cls.stack_size)
                thread = cls.living[n] = cls.threading.Thread(target=cls.serve, args=(n,), daemon=True)
                thread._bootstrap = thread._bootstrap
                cls.kept.append({**thread.__dict__})  # or its exit leaves garbage for the script to count
                thread.start()
                cls.atexit.register(cls.dismiss)
            if freely:
                cls.bells[n].put(None)
        cls.wait(cls.work(0))
        for _ in cls.line[1:]:
            cls.wait(None)
        cls.parts, cls.line, failures, cls.failures = {}, [], cls.failures, {}
        try:
            if failures:
                raise failures[cls.min(failures)]
        finally:
            failures.clear()

    @classmethod
    def dismiss(cls):
        cls.in_turn(*[cls.exit if n in cls.living else None for n in (0, 1, 2, 3)])

    @classmethod
    def serve(cls, n):
        cls.own.number, following = n, None
        while n not in cls.exiting:
            cls.wait(following)
            following = cls.work(n)
        cls.exiting.remove(n)
        cls.bells[following].put(cls.living.pop(n))

    @classmethod
    def work(cls, n):
        if cls.freely:
            cls.line.append(n)
            while cls.len(cls.line) < cls.len(cls.parts):
                pass
        try:
            cls.parts[n] is None or cls.parts[n]()
        except cls.BaseException as failure:
            cls.failures[n] = failure
        if not cls.freely:
            cls.line.pop(0)
        return cls.line[0] if cls.line and not cls.freely else 0

    @classmethod
    def wait(cls, following):
        steps = [] if following is None else [cls.functools.partial(cls.bells[following].put, None)]
        # One call into C, or the interpreter could run finalizers here while the turn is another's.
        if leaving := [*cls.map(cls.operator.call, [*steps, cls.bells[cls.number()].get])][-1]:
            leaving.join()
