# Calling a class passes the same keywords to __new__ and to __init__.
# language: Data model, Basic customization
class Point:
    def __new__(cls, *args, **keywords):
        print("new", args, keywords)
        keywords.clear()
        return object.__new__(cls)
    def __init__(self, *args, **keywords):
        print("init", args, keywords)
Point(1, y=2)
