# str.format fills numbered, named and nested fields, and follows attributes and keys.
# language: string, Format Specification Mini-Language
class Point:
    coords = {"x": [5, 6]}
print("{} {name!r} {{}} {:>{}}".format(1, 2, 3, name="n"), "{1}{0.coords[x][1]}".format(Point(), "at "))
