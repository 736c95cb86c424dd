# Inheritance works through hundreds of levels.
# language: Data model, Custom classes
class Root:
    who = "root"
class Aside:
    pass
tall = Root
for i in range(300):
    tall = type("Step", (tall,), {})
print(len(tall.__mro__), tall().who, issubclass(tall, (int, (Aside, Root))))
