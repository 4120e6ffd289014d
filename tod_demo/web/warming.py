"""Loading a system while the visitor is still reading or typing."""

import logging
from threading import Thread

from tod_demo import catalog

logger = logging.getLogger(__name__)


def _load(system: str) -> None:
    try:
        catalog.load(system)
    except Exception as error:  # the first message to this system tries again, and reports it on the page
        logger.warning("%s could not be loaded: %s", system, error)


def warm(system: str) -> None:
    Thread(target=_load, args=(system,), daemon=True).start()
