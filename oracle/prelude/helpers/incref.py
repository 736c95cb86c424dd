def incref(value, held=vars(__import__("sys")).setdefault("bare_references", [])):
    held.append(value)
