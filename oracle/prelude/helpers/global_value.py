def global_value(name, namespace=globals(), eval=eval):
    return namespace[name] if name in namespace else eval(name, namespace)
