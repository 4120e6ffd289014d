"""The tables as they are today. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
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

studies = Table(
    "studies",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("design", JSON, nullable=False),
    Column("origin", JSON, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("opened_at", DateTime(timezone=True)),
)

contexts = Table(
    "study_contexts",
    metadata,
    Column("study_id", Text, ForeignKey(studies.c.id), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("content", JSON, nullable=False),
)

items = Table(
    "study_items",
    metadata,
    Column("study_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("context", Integer, nullable=False),
    *(Column(name, Text, nullable=False) for name in ("kind", "system", "response", "note")),
    Column("figures", JSON(none_as_null=True)),
    ForeignKeyConstraint(["study_id", "context"], [contexts.c.study_id, contexts.c.number]),
)

annotators = Table(
    "study_annotators",
    metadata,
    Column("id", Text, primary_key=True),
    Column("study_id", Text, ForeignKey(studies.c.id), nullable=False),
    Column("number", Integer, nullable=False),
    Column("name", Text, nullable=False),
    Column("token", Text, nullable=False, unique=True),
    Column("status", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("seen_at", DateTime(timezone=True), nullable=False),
    UniqueConstraint("study_id", "name"),
)

tasks = Table(
    "study_tasks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("study_id", Text, nullable=False, index=True),
    Column("item", Integer, nullable=False),
    Column("annotator_id", Text, ForeignKey(annotators.c.id), nullable=False),
    Column("position", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("scores", JSON(none_as_null=True)),
    Column("comment", Text, nullable=False),
    Column("seconds", Float),
    Column("rated_at", DateTime(timezone=True)),
    ForeignKeyConstraint(["study_id", "item"], [items.c.study_id, items.c.number]),
    UniqueConstraint("annotator_id", "item"),
)

revisions = Table(
    "study_revisions",
    metadata,
    Column("task_id", Text, ForeignKey(tasks.c.id), primary_key=True),
    Column("revision", BigInteger, primary_key=True),
    Column("scores", JSON(none_as_null=True)),
    Column("skipped", Boolean, nullable=False),
    Column("comment", Text, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("saved_at", DateTime(timezone=True), nullable=False),
)
