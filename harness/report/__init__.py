"""Conformance reports: measuring implementations, telling what changed, and writing it up."""
