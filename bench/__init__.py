"""Benchmarks of the fuzzer itself."""
