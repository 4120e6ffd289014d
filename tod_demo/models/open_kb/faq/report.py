"""How the judge does on subjects that nothing was fitted on: `python -m tod_demo.models.open_kb.faq.report`."""

import json

from tod_demo.catalog import WEIGHTS
from tod_demo.corpora import faqs
from tod_demo.models.gks.report import outcomes
from tod_demo.models.open_kb.faq.adviser import Adviser

if __name__ == "__main__":
    print(json.dumps(outcomes(Adviser.load(WEIGHTS / "open-kb" / "judge"), faqs.read("check")), indent=1))
