# get_default_verify_paths raises SystemError if an allocation fails.
# Fails on CPython 3.14.8 and 3.15.1: python ssl_verify_paths.py
import _ssl, _testcapi
for count in range(150):
    try:
        _testcapi.set_nomemory(count, count + 1)
        try:
            _ssl.get_default_verify_paths()
        finally:
            _testcapi.remove_mem_hooks()
    except SystemError:
        raise
    except Exception:
        pass
