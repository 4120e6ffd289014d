"""Blind studies, and the key in the owner's link."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

MOMENT = sa.DateTime(timezone=True)


def _create(name: str, required: dict[str, Any], optional: dict[str, Any], *constraints: sa.Constraint) -> None:
    columns = [sa.Column(column, kind, nullable=column in optional) for column, kind in (required | optional).items()]
    op.create_table(name, *columns, *constraints)


def _texts(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, sa.Text)


def upgrade() -> None:
    settings = sa.table("settings", sa.column("name"), sa.column("value"))
    op.bulk_insert(settings, [{"name": "owner_key", "value": secrets.token_hex(16)}])
    _create(
        "studies",
        _texts("id", "name") | {"design": sa.JSON, "origin": sa.JSON, "created_at": MOMENT},
        {"opened_at": MOMENT},
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    _create(
        "study_contexts",
        {"study_id": sa.Text, "number": sa.Integer, "content": sa.JSON},
        {},
        sa.PrimaryKeyConstraint("study_id", "number"),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"]),
    )
    _create(
        "study_items",
        _texts("study_id", "kind", "system", "response", "note") | {"number": sa.Integer, "context": sa.Integer},
        {"figures": sa.JSON},
        sa.PrimaryKeyConstraint("study_id", "number"),
        sa.ForeignKeyConstraint(["study_id", "context"], ["study_contexts.study_id", "study_contexts.number"]),
    )
    _create(
        "study_annotators",
        _texts("id", "study_id", "name", "token", "status")
        | {"number": sa.Integer, "version": sa.Integer, "seen_at": MOMENT},
        {},
        sa.PrimaryKeyConstraint("id"),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"]),
        sa.UniqueConstraint("token"),
        sa.UniqueConstraint("study_id", "name"),
    )
    _create(
        "study_tasks",
        _texts("id", "study_id", "annotator_id", "state", "comment")
        | {"item": sa.Integer, "position": sa.Integer, "revision": sa.BigInteger},
        {"scores": sa.JSON, "seconds": sa.Float, "rated_at": MOMENT},
        sa.PrimaryKeyConstraint("id"),
        sa.ForeignKeyConstraint(["annotator_id"], ["study_annotators.id"]),
        sa.ForeignKeyConstraint(["study_id", "item"], ["study_items.study_id", "study_items.number"]),
        sa.UniqueConstraint("annotator_id", "item"),
    )
    op.create_index("ix_study_tasks_study_id", "study_tasks", ["study_id"])
    _create(
        "study_revisions",
        _texts("task_id", "comment")
        | {"revision": sa.BigInteger, "skipped": sa.Boolean, "seconds": sa.Float, "saved_at": MOMENT},
        {"scores": sa.JSON},
        sa.PrimaryKeyConstraint("task_id", "revision"),
        sa.ForeignKeyConstraint(["task_id"], ["study_tasks.id"]),
    )
