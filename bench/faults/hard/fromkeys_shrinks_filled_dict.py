class Filled(dict):
    def __new__(cls):
        return dict.fromkeys(range(20))


print(len(Filled.fromkeys({"x"})))
