"""A build of CPython as a subject."""
