def constant(number, *value, made={}):
    if value:
        made[number] = value
    return made.get(number)
