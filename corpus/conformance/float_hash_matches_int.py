# Equal numbers hash alike.
# language: Built-in Functions, hash
for x in [0.0, -0.0, -1.0, 2305843009213693952.0, -1e22, 1e308]:
    print(hash(x) == hash(int(x)))
