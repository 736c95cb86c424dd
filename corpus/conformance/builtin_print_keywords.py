# print writes its separator and ending to the given file, and flushes it on request.
# language: Built-in Functions, print
class Sink:
    text = ""
    def write(self, text):
        self.text += text
    def flush(self):
        self.text += "flushed"
sink = Sink()
print(1, "b", sep="-", end="!", file=sink, flush=True)
print(sink.text)
try:
    print(print(1, 2, sep=3))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
