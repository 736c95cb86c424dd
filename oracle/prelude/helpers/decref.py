def decref(held=globals().setdefault("bare references", [])):
    if held:
        held.pop()
