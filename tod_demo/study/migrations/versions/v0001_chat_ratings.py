"""Ratings given in the chat."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _rating_table(name: str, *constraints: sa.Constraint) -> None:
    op.create_table(
        name,
        sa.Column("reply_id", sa.Text, nullable=False),
        sa.Column("rater", sa.Text, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        *(
            sa.Column(criterion, sa.Integer, sa.CheckConstraint(f"{criterion} BETWEEN 1 AND 5"))
            for criterion in ("correctness", "fluency", "humanlikeness")
        ),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
        *constraints,
    )


def upgrade() -> None:
    settings = op.create_table(
        "settings", sa.Column("name", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False)
    )
    op.bulk_insert(settings, [{"name": "signing_key", "value": secrets.token_hex(32)}])
    op.create_table(
        "chat_replies",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("system", "knowledge_version", "text")),
        sa.Column("history", sa.JSON, nullable=False),
    )
    _rating_table(
        "chat_ratings",
        sa.PrimaryKeyConstraint("reply_id", "rater"),
        sa.ForeignKeyConstraint(["reply_id"], ["chat_replies.id"]),
    )
    _rating_table(
        "chat_rating_revisions",
        sa.PrimaryKeyConstraint("reply_id", "rater", "revision"),
        sa.ForeignKeyConstraint(["reply_id", "rater"], ["chat_ratings.reply_id", "chat_ratings.rater"]),
    )
