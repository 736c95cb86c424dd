# A class's namespace is emptied under a live vars() once the class is collected, so this prints None.
# Fails on CPython 3.15.1: python vars_of_collected_class.py
import gc
class Settings:
    debug = True
names = vars(Settings)
del Settings
gc.collect()
print(names.get("debug"))
