r0 = property()
r0.__init__(r0)
r0.__delete__(None)
