# A second __init__ frees what a property wraps while another thread calls it.
# Fails on CPython 3.14.7t, with two idle cores and perhaps after a few runs: PYTHONMALLOC=debug python property_init_race.py
import threading
shared = property()
def use():
    while True:
        try: shared.__get__(0)
        except AttributeError: pass
threading.Thread(target=use, daemon=True).start()
def rewrap():
    for _ in range(300_000): shared.__init__(lambda owner: None)
rewrap()
