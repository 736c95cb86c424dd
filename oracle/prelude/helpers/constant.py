def constant(number, *value, made={}):
    return made.setdefault(number, value) if value else made.get(number)
