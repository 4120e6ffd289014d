"""Chat with a table and an FAQ, and see why each reply was given."""

from tod_demo.chat import Chat
from tod_demo.core import InputError, Reply

__all__ = ["Chat", "InputError", "Reply"]
