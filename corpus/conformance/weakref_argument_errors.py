# Making and calling a reference check their arguments, and only some types can be referred to.
# cpython
import weakref
target = set()
reference = weakref.ref(target, None)
calls = (
    lambda: weakref.ref(),
    lambda: weakref.ref(target, None, None),
    lambda: reference.__init__(),
    lambda: reference(1),
    lambda: weakref.ref([]),
    lambda: weakref.proxy(KeyError()),
    lambda: weakref.ref(reference),
    lambda: type(weakref.proxy(target))(),
    lambda: reference < reference,
    lambda: setattr(reference, "__callback__", None),
)
for call in calls:
    try:
        call()
    except Exception as problem:
        print(repr(problem))
print(reference is weakref.ref(target), weakref.getweakrefcount(1), weakref.getweakrefs(1))
