class Key:
    def __hash__(self):
        return 0

    def __eq__(self, other):
        source.clear()
        return False


source = {Key()}
target = {Key()}
target.update(source)
print(len(list(target)))
