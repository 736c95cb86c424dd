# Two threads exhaust one iterator over a dict, and both release the dict. See gh-154130.
# Fails on CPython 3.14.7t, with two idle cores and perhaps after a few runs: PYTHONMALLOC=debug python dict_iterator_race.py
import threading
shared = iter({})
def drain():
    while True: next(shared, None)
threading.Thread(target=drain, daemon=True).start()
threading.Thread(target=drain, daemon=True).start()
for _ in range(1_000_000):
    shared = iter({})
    next(shared, None)
