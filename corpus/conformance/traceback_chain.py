# A traceback has an entry for each frame, outermost first.
# language: Data model, Traceback objects
def fail():
    raise ValueError
try:
    fail()
except ValueError as error:
    outer = error.__traceback__
inner = outer.tb_next
print(outer.tb_lineno - inner.tb_lineno, inner.tb_next)
