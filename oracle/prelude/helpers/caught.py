def caught(sys=__import__("sys")):
    return sys.exc_info()[1]
