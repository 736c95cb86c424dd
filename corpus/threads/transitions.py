"""Every transition of biased reference counting, and the thread on which each object dies."""

# ruff: noqa: UP029
import gc
import weakref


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


def pause_collector():
    import atexit
    import gc
    import warnings

    atexit.register(gc.unfreeze)
    warnings.simplefilter("ignore")  # showing one imports modules, which leaves garbage
    repr([None])  # CPython makes its list of reprs in progress on first use
    gc.collect()
    gc.disable()
    gc.freeze()


pause_collector()


class Watched:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print(self.name, "dies on thread", threads.number())


class Phoenix(Watched):
    def __del__(self):
        global a
        a = self
        print(self.name, "comes back on thread", threads.number())


def make():
    global a
    a = Watched("made by 1")


def make_untracked():
    global a
    a = object()


def make_and_exit():
    make()
    threads.exit()


def share():
    global b
    b = a


def drop_a():
    global a
    a = None
    print("a is dropped on thread", threads.number())


def drop_b():
    global b
    b = None
    print("b is dropped on thread", threads.number())


def drop_both():
    drop_a()
    drop_b()


def collect():
    print("collected", gc.collect())


print("-- the owner counts alone, down to zero")
a = Watched("local")
share()
drop_both()

print("-- another thread takes a reference, and gives it back")
a = Watched("borrowed")
threads.in_turn(None, share, drop_b)
drop_a()

print("-- the owner lets go first, so the counts merge and the other thread frees it")
a = Watched("merged")
threads.in_turn(None, share)
drop_a()
threads.in_turn(None, drop_b)

print("-- once merged, even the old owner uses the shared count")
a = Watched("never owned again")
threads.in_turn(None, share)
a = None
a = b
drop_both()

print("-- a weak reference leaves its mark, even when it is gone")
a = Watched("weakly known")
print(weakref.ref(a)() is a)
drop_a()

print("-- another thread drops the owner's reference, which queues the object")
a = Watched("queued")
threads.in_turn(None, drop_a)

print("-- likewise with a weak reference, which finds it alive until the owner runs")
a = Watched("queued, weakly known")
known = weakref.ref(a)
threads.in_turn(None, drop_a, lambda: print(known() is None))
print(known() is None)

print("-- while it is queued, the shared count goes below zero")
a = Watched("overdrawn")
share()
threads.in_turn(None, drop_both)

print("-- the merge of a queued object that is still in use frees nothing")
a = Watched("survivor")
share()
threads.in_turn(None, drop_a)
threads.in_turn(None, drop_b)

print("-- any thread's collection merges every queue")
threads.in_turn(None, make)
drop_a()
threads.in_turn(None, None, collect)
threads.in_turn(None, make_untracked)
drop_a()
collect()

print("-- an owner that has exited cannot merge, so whoever drops the object does")
threads.in_turn(None, make_and_exit)
drop_a()

print("-- resurrection merges, from the owner's count and from the shared one")
a = Phoenix("local phoenix")
drop_a()
threads.in_turn(None, drop_a)
a = Phoenix("shared phoenix")
threads.in_turn(None, share)
drop_a()
threads.in_turn(None, drop_b)
drop_a()

print("-- a thread that exits merges its queue first")
threads.in_turn(None, make)
drop_a()


class Collecting(Watched):
    def __del__(self):
        global a
        gc.collect()
        a = self
        print(self.name, "comes back on thread", threads.number())


print("-- a collection takes an object from the thread that is finalizing it")
a = Collecting("taken away")
threads.in_turn(None, share)
drop_a()
threads.in_turn(None, drop_b)
drop_a()
