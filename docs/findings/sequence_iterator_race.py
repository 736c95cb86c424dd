# Two threads exhaust one iterator over a sequence, and both release the sequence. See gh-156310.
# Fails on CPython 3.14.7t, with two idle cores and perhaps after a few runs: PYTHONMALLOC=debug python sequence_iterator_race.py
import threading
class Empty:
    def __getitem__(self, index): raise IndexError
iterators = [iter(Empty()) for _ in range(200_000)]
def drain():
    for iterator in iterators: next(iterator, None)
threading.Thread(target=drain).start()
drain()
