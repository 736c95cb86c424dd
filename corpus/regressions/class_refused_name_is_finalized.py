# A class that is refused for a null in its name reaches its metaclass's __del__ as in CPython.
class K0(type):
    def __del__(self): ...
type('a\x00b', (K0('B', (), {}),), {})
