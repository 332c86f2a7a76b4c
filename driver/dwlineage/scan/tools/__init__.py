"""Scanners for the files of ETL and report tools, and for lineage that is imported.

Each is a module named in `scan.detect.Tool`, with a function `scan(package: Package) -> None`.
The plain modules beside them are what they share; start with `package`.
"""
