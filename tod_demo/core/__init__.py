"""The values that the rest of the package passes around. Nothing here imports another part of it."""

from tod_demo.core.errors import InputError
from tod_demo.core.knowledge import Faq, Knowledge, Snippet, Table
from tod_demo.core.reply import Cell, Grid, Reply, ScoredSnippet, Token, Trace
from tod_demo.core.system import System, Turn

__all__ = [
    "Cell",
    "Faq",
    "Grid",
    "InputError",
    "Knowledge",
    "Reply",
    "ScoredSnippet",
    "Snippet",
    "System",
    "Table",
    "Token",
    "Trace",
    "Turn",
]
