"""Adds GitHub's ids of repositories, and the indexes that pruning and an uninstall need."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "repositories",
        sa.Column("id", sa.BigInteger, nullable=False, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="repositories_pkey"),
        sa.UniqueConstraint("name", name="repositories_name_key"),
    )
    op.add_column("reviews", sa.Column("repository_id", sa.BigInteger))
    op.add_column("errands", sa.Column("repository_id", sa.BigInteger))
    op.create_index("reviews_by_installation", "reviews", ["installation_id", "repository"])
    op.create_index("errands_by_age", "errands", ["status", "due_at"])
