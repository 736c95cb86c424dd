# SyntaxError takes four to seven details, and shows the file's last component and an exact int line.
# cpython
for details in (("a/b.py", 3, 1, "t"), ["b.py", None, 1, "t", 4, 5], (None, 3, 1, "t"), (1, True, 1, "t"),
                ("a/", 99999999999999999999, 1, "t"), "abc", "abcde", "abcdefgh", 5):
    try:
        error = SyntaxError("bad", details)
        print(error, error.filename, error.lineno, error.offset, error.text, error.end_lineno, error.end_offset)
    except TypeError as problem:
        print(problem)
print(SyntaxError(), TabError(1), SyntaxError(1, 2, 3), SyntaxError().print_file_and_line)
