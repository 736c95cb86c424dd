# Strs compare by code points and bytes by values, a prefix first.
# language: Expressions, Value comparisons
texts = ["", "a", "a\x00", "ab", "\xe9", "\u0100", "\u00ff\u0100", "\uffff", "\U00010000"]
for a in texts:
    for b in texts:
        print(a < b, a == b, a >= b, bytes(a, "utf-8") < bytes(b, "utf-8"))
print("a" == b"a")
