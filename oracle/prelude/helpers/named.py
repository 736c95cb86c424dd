def named(name, qualname, type=type, issubclass=issubclass):
    def rename(definition):
        for kind in type, type(lambda: 0):
            if issubclass(type(definition), kind):
                kind.__dict__["__name__"].__set__(definition, name)
                kind.__dict__["__qualname__"].__set__(definition, qualname)
        return definition

    return rename
