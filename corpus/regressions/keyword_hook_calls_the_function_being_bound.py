# A call's dict of keywords lives until its binding has failed, even if a key's hook calls the same function.
class Name(str):
    __hash__ = str.__hash__
    def __eq__(self, other):
        keywords.clear()
        function(1, 2)
        print("compared")
        return True
    def __del__(self):
        print("name dies")
class Value:
    def __del__(self):
        print("value dies")
def function(first, second): ...
keywords = {Name("x"): Value()}
try:
    function(**keywords)
except TypeError as error:
    print(error)
