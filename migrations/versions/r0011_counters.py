"""Adds the counters behind the metrics, and each runner's disk."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("runners", sa.Column("free_bytes", sa.BigInteger))
    op.add_column("runners", sa.Column("disk_bytes", sa.BigInteger))
    op.create_table(
        "counters",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("amount", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="counters_pkey"),
    )
