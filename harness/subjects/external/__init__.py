"""Compares any Python implementation with CPython. docs/implementations.md describes the method."""
