# Deleting a missing attribute fails in the same way once __dict__ has been read.
log = []
class K0:
    def __str__(self):
        r0.__dict__
        del r0.z
r0 = K0()
try: str(r0)
except BaseException as r1: log.append(ascii(getattr(r1, 'name')))
assert log == ['None']
