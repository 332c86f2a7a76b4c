"""Bytes to pieces of SQL, each with its file, line and dialect: one scanner per kind of input."""
