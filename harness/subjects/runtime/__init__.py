"""Our runtime as a subject: beside CPython, alone, or with threads."""
