"""The totals of a source's last summary, which spare an idle refresh the counting."""

from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.execute("ALTER TABLE source ADD totals jsonb")  # NULL once anything is published
