def incref(value, held=globals().setdefault("bare references", [])):
    held.append(value)
