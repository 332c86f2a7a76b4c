"""Names that no release has published, and that are now private functions in sql/commands."""

from alembic import op

revision = "0020"
down_revision = "0019"

DROP = """
DROP VIEW IF EXISTS lineage.load_order;
DROP FUNCTION IF EXISTS lineage.control_links, lineage.derivation_steps, lineage.doubts_about,
    lineage.problem_groups;
"""


def upgrade() -> None:
    op.execute(DROP)
