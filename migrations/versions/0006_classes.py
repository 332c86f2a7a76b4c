"""What a mapping does to rows, by which it is classed."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    # The bits are those of the driver's Trait. A new parser version fills them in.
    op.execute("ALTER TABLE mapping ADD traits smallint NOT NULL DEFAULT 0")
