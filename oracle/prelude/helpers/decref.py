def decref(held=vars(__import__("sys")).setdefault("bare_references", [])):
    if held:
        held.pop()
