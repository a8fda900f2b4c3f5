"""Creates reviews, findings, fixes, model calls and deliveries."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    _create_reviews()
    _create_findings()
    _create_fixes()
    _create_model_calls()
    _create_deliveries()


def _create_reviews() -> None:
    op.create_table(
        "reviews",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("repository", sa.Text),
        sa.Column("pull_number", sa.BigInteger),
        sa.Column("installation_id", sa.BigInteger),
        sa.Column("base", sa.Text),
        sa.Column("head", sa.Text),
        sa.Column("profile", sa.Text, nullable=False),
        sa.Column("strategy", sa.Text, nullable=False),
        sa.Column("model", sa.Text),
        sa.Column("input_tokens", sa.BigInteger, nullable=False),
        sa.Column("output_tokens", sa.BigInteger, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("due_at", TIME, nullable=False),
        sa.Column("started_at", TIME),
        sa.Column("finished_at", TIME),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("runner", sa.Text),
        sa.Column("lease", sa.Text),
        sa.Column("lease_expires_at", TIME),
        sa.Column("posting", sa.Boolean, nullable=False),
        sa.Column("idempotency_key", sa.Text),
        sa.Column("body_hash", sa.Text),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("report", sa.JSON),
        sa.Column("request", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="reviews_pkey"),
        sa.UniqueConstraint("idempotency_key", name="reviews_idempotency_key_key"),
    )
    op.create_index("reviews_by_time", "reviews", ["created_at", "id"])
    op.create_index("reviews_by_status", "reviews", ["status", "created_at", "id"])
    op.create_index("reviews_by_repository", "reviews", ["repository", "created_at", "id"])
    op.create_index(
        "reviews_by_repository_and_status", "reviews", ["repository", "status", "created_at", "id"]
    )


def _create_findings() -> None:
    op.create_table(
        "findings",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("review_id", sa.Text, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("path", sa.Text, nullable=False),
        sa.Column("start_line", sa.BigInteger, nullable=False),
        sa.Column("end_line", sa.BigInteger, nullable=False),
        sa.Column("side", sa.Text, nullable=False),
        sa.Column("category", sa.Text, nullable=False),
        sa.Column("severity", sa.Text, nullable=False),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("cwe", sa.BigInteger),
        sa.Column("rule", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("placement", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("explanation", sa.Text, nullable=False),
        sa.Column("evidence", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="findings_pkey"),
        _belongs_to("findings", "review_id", "reviews"),
    )
    _index("findings", "review_id", "fingerprint", "severity")


def _create_fixes() -> None:
    op.create_table(
        "fixes",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("finding_id", SERIAL, nullable=False),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("checks", sa.JSON, nullable=False),
        sa.Column("patch", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="fixes_pkey"),
        _belongs_to("fixes", "finding_id", "findings"),
    )
    _index("fixes", "finding_id")


def _create_model_calls() -> None:
    op.create_table(
        "model_calls",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("review_id", sa.Text, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("purpose", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("prompt_version", sa.Text, nullable=False),
        sa.Column("input_tokens", sa.BigInteger, nullable=False),
        sa.Column("cached_tokens", sa.BigInteger, nullable=False),
        sa.Column("output_tokens", sa.BigInteger, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("reused", sa.Boolean, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("reply", sa.Text),
        sa.Column("system", sa.Text, nullable=False),
        sa.Column("prompt", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="model_calls_pkey"),
        _belongs_to("model_calls", "review_id", "reviews"),
    )
    _index("model_calls", "review_id", "key")


def _create_deliveries() -> None:
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("received_at", TIME, nullable=False),
        sa.Column("event", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("review_id", sa.Text),
        sa.PrimaryKeyConstraint("id", name="deliveries_pkey"),
        _belongs_to("deliveries", "review_id", "reviews"),
    )
    _index("deliveries", "received_at", "review_id")


def _belongs_to(table: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column], [f"{parent}.id"], name=f"{table}_{column}_fkey", ondelete="CASCADE"
    )


def _index(table: str, *columns: str) -> None:
    for column in columns:
        op.create_index(f"{table}_by_{column}", table, [column])
