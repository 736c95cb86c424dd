def named(name, qualname):
    from builtins import issubclass, type

    def rename(definition):
        kind = type if issubclass(type(definition), type) else type(lambda: 0)
        kind.__dict__["__name__"].__set__(definition, name)
        kind.__dict__["__qualname__"].__set__(definition, qualname)
        return definition

    return rename
