# OSError looks its errno up in a dict, and an unhashable one is refused in those words.
log = []
class K0(int): ...
K0.__hash__ = None
try: OSError(K0(), None)
except BaseException as error: log.append(ascii(error))
assert log == ['TypeError("cannot use \'K0\' as a dict key (unhashable type: \'K0\')")']
