# super.__init__ binds an existing super object anew.
# cpython
class A:
    def name(self):
        return "A"
class B(A):
    def name(self):
        return "B"
view = super(B, B())
super.__init__(view, int, True)
print(view, hasattr(super(B), "name"))
