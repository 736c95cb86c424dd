# A base that is no type is refused, even when its own type gives no metaclass conflict.
# cpython
for bases in [(object(),), (int, object()), (1,)]:
    try:
        type("A", bases, {})
    except TypeError as error:
        print(error)
