"""Creates the list of repositories that wait to be indexed."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "warm_ups",
        sa.Column("repository", sa.Text, nullable=False),
        sa.Column("installation_id", sa.BigInteger),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("repository", name="warm_ups_pkey"),
    )
