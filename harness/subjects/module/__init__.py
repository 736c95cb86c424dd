"""A C extension, or the C modules of the standard library, as the subject."""
