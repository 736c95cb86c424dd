# The __del__ of a deleted attribute sees it gone, and may put it back.
# cpython
class Sentry:
    def __del__(self):
        print("del sees", holder.__dict__)
        holder.field = "put back"
class Holder:
    pass
holder = Holder()
holder.field = Sentry()
del holder.field
print(holder.field)
