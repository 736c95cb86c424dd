# A list is already in its new state when a displaced item's __del__ runs.
# cpython
class Parting:
    def __del__(self):
        print("del sees", box)
        if isinstance(box, list):
            box.append("farewell")
        else:
            box.update({7: "farewell"})
box = [Parting(), 1]
box[0] = "new"
print(box)
box = [0, Parting(), 2, Parting()]
del box[1::2]
print(box)
box = [0, Parting(), 2]
box[:2] = "abc"
print(box)
box = [Parting(), 1]
box.clear()
print(box)
