# A reversed sort keeps equal items in their first order.
# language: Built-in Functions, sorted
print(sorted(["b1", "a1", "b2", "a2"], key=lambda text: text[0], reverse=True))
