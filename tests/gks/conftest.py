import os
from pathlib import Path

import pytest

from tod_demo import catalog
from tod_demo.files import read_faq
from tod_demo.files.samples import SAMPLES


@pytest.fixture(scope="session")
def gks():
    return catalog.load("gks")


@pytest.fixture(scope="session")
def restaurants():
    return read_faq(SAMPLES["restaurants"].faq)


@pytest.fixture(scope="session")
def corpora():
    if "TOD_DEMO_DATA" not in os.environ:
        pytest.skip("TOD_DEMO_DATA does not name the folder of corpora")
    return Path(os.environ["TOD_DEMO_DATA"])
