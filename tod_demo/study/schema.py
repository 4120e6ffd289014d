"""The tables as they are today. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import (
    JSON,
    BigInteger,
    CheckConstraint,
    Column,
    DateTime,
    ForeignKey,
    ForeignKeyConstraint,
    Integer,
    MetaData,
    Table,
    Text,
)

CRITERIA = ("correctness", "fluency", "humanlikeness")

metadata = MetaData()

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

chat_replies = Table(
    "chat_replies",
    metadata,
    Column("id", Text, primary_key=True),
    Column("system", Text, nullable=False),
    Column("knowledge_version", Text, nullable=False),
    Column("history", JSON, nullable=False),
    Column("text", Text, nullable=False),
)


def _scores() -> list[Column[int]]:
    return [Column(name, Integer, CheckConstraint(f"{name} BETWEEN 1 AND 5")) for name in CRITERIA]


chat_ratings = Table(
    "chat_ratings",
    metadata,
    Column("reply_id", Text, ForeignKey(chat_replies.c.id), primary_key=True),
    Column("rater", Text, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    *_scores(),
    Column("saved_at", DateTime(timezone=True), nullable=False),
)

chat_rating_revisions = Table(
    "chat_rating_revisions",
    metadata,
    Column("reply_id", Text, primary_key=True),
    Column("rater", Text, primary_key=True),
    Column("revision", BigInteger, primary_key=True),
    *_scores(),
    Column("saved_at", DateTime(timezone=True), nullable=False),
    ForeignKeyConstraint(["reply_id", "rater"], [chat_ratings.c.reply_id, chat_ratings.c.rater]),
)
