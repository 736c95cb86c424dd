"""Processes, limits, files, the build and the console."""
