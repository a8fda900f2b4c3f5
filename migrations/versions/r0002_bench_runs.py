"""Creates benchmark runs, their cases and their scores."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "bench_runs",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("reviewer", sa.Text, nullable=False),
        sa.Column("model", sa.Text),
        sa.Column("prompt_version", sa.Text),
        sa.Column("profile", sa.Text),
        sa.Column("strategy", sa.Text),
        sa.PrimaryKeyConstraint("name", name="bench_runs_pkey"),
    )
    op.create_table(
        "bench_cases",
        sa.Column("run_name", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("review_id", sa.Text, nullable=False),
        sa.Column("record", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("run_name", "key", name="bench_cases_pkey"),
        sa.UniqueConstraint("review_id", name="bench_cases_review_id_key"),
        _belongs_to("bench_cases", "run_name", "bench_runs.name"),
        _belongs_to("bench_cases", "review_id", "reviews.id"),
    )
    op.create_table(
        "bench_scores",
        sa.Column("run_name", sa.Text, nullable=False),
        sa.Column("judge", sa.Text, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("score", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("run_name", "judge", name="bench_scores_pkey"),
        _belongs_to("bench_scores", "run_name", "bench_runs.name"),
    )


def _belongs_to(table: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column], [parent], name=f"{table}_{column}_fkey", ondelete="CASCADE"
    )
