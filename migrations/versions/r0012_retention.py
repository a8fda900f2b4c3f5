"""Adds what expiring old content and purging a repository need."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("reviews", sa.Column("expired_at", _TIME))
    op.add_column("reviews", sa.Column("prompts_expired_at", _TIME))
    op.add_column("warm_ups", sa.Column("taken_at", _TIME))
    op.create_index("reviews_by_expiry", "reviews", ["expired_at", "finished_at"])
    op.create_index("reviews_by_prompt_expiry", "reviews", ["prompts_expired_at", "finished_at"])
    op.create_index("pulls_by_review_id", "pulls", ["review_id"])
    op.create_table(
        "purges",
        sa.Column("repository", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("created_at", _TIME, nullable=False),
        sa.PrimaryKeyConstraint("repository", name="purges_pkey"),
    )
