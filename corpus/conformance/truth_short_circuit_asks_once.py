# An operand that decides an inner and/or is not asked again by the next.
# cpython
class L:
    def __init__(s,n,v): s.n=n; s.v=v
    def __bool__(s):
        print("ask",s.n); return s.v
    def __lt__(s,o): return s
    def __contains__(s,o): return s
T=L("T",True); F=L("F",False)
def f(a,b,c):
    print("--")
    x=(a and b) or c
    x=(a or b) and c
    x=(a or (b and c)) and a
    x=not (a and b)
    x=(a and b if c else a or b) or c
    x=(a if b else c) and a
    x=a and b and c
    x=(a or b) or c
    if (a and b) or c: pass
    x = 1 if (a<b) else 2
    x = not not a
    x = 1 in a
    (a and b)
    assert a or b or 1
    x = [a and b] or c
    x = (a
       and b) or c
for a in (T,F):
  for b in (T,F):
    for c in (T,F): f(a,b,c)
