# A dict or a set is already in its new state when a displaced item's __del__ runs.
# cpython
class Parting:
    def __del__(self):
        print("del sees", box)
        if isinstance(box, list):
            box.append("farewell")
        else:
            box.update({7: "farewell"})
box = {7: Parting()}
box[7] = "overwritten by the finalizer"
print(box)
box = {1: Parting(), 2: Parting()}
box.clear()
print(box)
box = set([Parting()])
box.clear()
print(box)
