import weakref


class K0: ...


class K1(weakref.ref): ...


r0 = K0()
r1 = K1(r0)
r2 = list(range(1))
getattr(r2, "extend")(iter(r2))
