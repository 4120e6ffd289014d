"""Ratings given in the chat, where the rater knows which system replied."""

import hmac
import json
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, Table, insert, select, update

from tod_demo.core import InputError
from tod_demo.study.database import Database
from tod_demo.study.schema import CRITERIA, chat_rating_revisions, chat_ratings, chat_replies, settings

SCALE = range(1, 6)
MAX_NAME_CHARACTERS = 100


@dataclass(frozen=True)
class RatedReply:
    """What is stored about a reply once somebody rates it. `history` ends with the user's message."""

    id: str
    system: str
    knowledge_version: str
    history: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Rating:
    """One rater's scores for a reply, by criterion. Of several ratings, the one with the highest `revision` counts."""

    reply: RatedReply
    signature: str
    rater: str
    revision: int
    scores: Mapping[str, int]

    def check(self) -> None:
        if not self.rater.strip():
            raise InputError("A rating needs the rater's name.")
        if len(self.rater) > MAX_NAME_CHARACTERS:
            raise InputError(f"The rater's name is too long: the limit is {MAX_NAME_CHARACTERS} characters.")
        if not self.scores or any(name not in CRITERIA or score not in SCALE for name, score in self.scores.items()):
            raise InputError(f"A rating gives whole scores from 1 to 5 for {', '.join(CRITERIA)}.")
        if not 0 <= self.revision < 2**63:
            raise InputError("A rating's revision number is out of range.")


def _holds(connection: Connection, table: Table, **key: object) -> bool:
    return connection.execute(select(table).filter_by(**key)).first() is not None


class ChatRatings:
    """A reply is not stored until it is rated. The page holds it meanwhile, signed with a key that is kept in the
    database, so it can still be rated after a restart and cannot be altered."""

    def __init__(self, database: Database) -> None:
        self._database = database
        with database.transaction() as connection:
            key = connection.execute(select(settings.c.value).filter_by(name="signing_key")).scalar_one()
        self._key = bytes.fromhex(key)

    def sign(self, reply: RatedReply) -> str:
        return hmac.new(self._key, json.dumps(astuple(reply)).encode(), "sha256").hexdigest()

    def save(self, rating: Rating) -> None:
        """Return once `rating` is on disk. Saving it again, or after a later revision, changes no score."""
        rating.check()
        if not hmac.compare_digest(rating.signature.encode(), self.sign(rating.reply).encode()):
            raise InputError("This reply was given by a server with another ratings database.")
        key = {"reply_id": rating.reply.id, "rater": " ".join(rating.rater.split())}
        values = {name: rating.scores.get(name) for name in CRITERIA}
        row = {**key, **values, "revision": rating.revision, "saved_at": datetime.now(UTC)}
        with self._database.transaction() as connection:
            if not _holds(connection, chat_replies, id=rating.reply.id):
                connection.execute(insert(chat_replies).values(asdict(rating.reply)))
            if _holds(connection, chat_ratings, **key):
                older = update(chat_ratings).filter_by(**key).where(chat_ratings.c.revision < rating.revision)
                connection.execute(older.values(row))
            else:
                connection.execute(insert(chat_ratings).values(row))
            if not _holds(connection, chat_rating_revisions, **key, revision=rating.revision):
                connection.execute(insert(chat_rating_revisions).values(row))
