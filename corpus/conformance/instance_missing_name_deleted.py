# Deleting a missing attribute fills in obj and name only when the instance has a dict of its own.
# cpython
class Holder:
    pass
holder = Holder()
for step in range(2):
    try:
        del holder.absent
    except AttributeError as error:
        print(error, error.name, error.obj is holder)
    holder.__dict__ = {}
