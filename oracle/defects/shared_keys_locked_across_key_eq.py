# A key's __eq__ may make an instance of the class whose __dict__ is being searched.
class Point:
    def __init__(self):
        self.x = 1
class Key:
    def __hash__(self):
        return hash("x")
    def __eq__(self, other):
        Point()
        return False
attributes = Point().__dict__
attributes[Key()] = 2
print(len(attributes))
