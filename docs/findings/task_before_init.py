# A Task that was never initialised crashes in its finalizer once _log_destroy_pending is set.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python task_before_init.py
import asyncio
try:
    obj = asyncio.Task.__new__(asyncio.Task)
    obj._log_destroy_pending = True
except Exception:
    pass
