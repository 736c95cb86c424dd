# Calling an instance passes its keywords to __call__.
# language: Expressions, Calls
class Handler:
    def __call__(self, event, *, urgent=False):
        return event, urgent
print(Handler()(urgent=True, event="x"))
