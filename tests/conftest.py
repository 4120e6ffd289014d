import json
import random

import pytest

from tod_demo.corpora.table_dialogue import SPLITS


@pytest.fixture(scope="session")
def made_up_data(tmp_path_factory):
    """A few invented dialogues in CamRest's format."""
    data, rng = tmp_path_factory.mktemp("data"), random.Random(0)
    (data / "camrest").mkdir()
    places = [
        {"name": f"{word}_house", "area": area, "food": food, "pricerange": "cheap", "address": f"{n}_{word}_lane"}
        | {"phone": f"555_010{n}", "postcode": f"z{n}", "id": str(n), "type": "restaurant", "location": "-"}
        for n, (word, area, food) in enumerate(
            [("elm", "north", "thai"), ("oak", "east", "greek"), ("ash", "west", "polish"), ("yew", "south", "cuban")]
        )
    ]
    for split in SPLITS:
        dialogues = []
        for _ in range(30):
            items = rng.sample(places, rng.randint(2, 4))
            place = rng.choice(items)
            said = [f"i 'd like {place['food']} food .", f"{place['name']} serves {place['food']} food ."]
            said += ["what is their number ?", f"it is {place['phone']} ."]
            turns = [{"data": {"utterance": text}} for text in said]
            dialogues.append({"dialogue": turns, "scenario": {"kb": {"items": items}}})
        (data / "camrest" / f"CamRest676_{split}.json").write_text(json.dumps(dialogues))
    return data
