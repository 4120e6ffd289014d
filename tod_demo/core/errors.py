"""The errors that people are shown."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the place."""
