"""Source-to-target matrices, as CSV or XLSX."""

from dwlineage.scan.tools.matrix.columns import is_matrix
from dwlineage.scan.tools.matrix.rows import scan

__all__ = ["is_matrix", "scan"]
