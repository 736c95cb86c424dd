"""Stored programs, and the ways between programs and scripts."""
