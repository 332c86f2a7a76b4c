"""Source-to-target matrices, as CSV or XLSX."""

from pathlib import Path


def is_matrix(path: Path) -> bool:
    return False
