"""A random market of six own stores, five rivals and seven sites, and Huff's formula for it."""

import numpy as np

from fckmeans.tests.helpers import layer, run

POWER, HALVING, NEAREST = range(3)
rng = np.random.default_rng(0)
HOMES, OWN, RIVALS, SITES = (rng.uniform(0, 6000, (count, 2)) for count in (60, 6, 5, 7))
PEOPLE, OWN_SIZES, RIVAL_SIZES, SITE_SIZES = (
    rng.uniform(50, 150, count) for count in (60, 6, 5, 7)
)
TODAY, SIZES = np.vstack([OWN, RIVALS]), np.append(OWN_SIZES, RIVAL_SIZES)
DECAYS = {
    POWER: lambda trips: np.maximum(trips, 100) ** -2.0,
    HALVING: lambda trips: 2 ** (-trips / 700),
    NEAREST: lambda trips: trips == trips.min(axis=1, keepdims=True),
}


def measure(homes, stores):
    return np.linalg.norm(np.array(homes)[:, None] - stores, axis=2)


def huff(stores, sizes, decay=DECAYS[POWER], homes=HOMES):
    """Each home's share for each store."""
    pulls = sizes * decay(measure(homes, stores))
    return pulls / pulls.sum(axis=1, keepdims=True)


def stores(name, places, sizes, **more):
    names = [f"{name} {row}" for row in range(len(places))]
    sizes = [None if each is None else float(each) for each in sizes]
    return layer(places, name=name, title=names, size=sizes, **more)


def with_sites(sizes=SITE_SIZES):
    sites = {"CANDIDATES": stores("site", SITES, sizes), "CANDIDATE_NAME_FIELD": "title"}
    return {**sites, "CANDIDATE_SIZE_FIELD": "size"}


def compete(log=None, **changes):
    given = {
        "INPUT": layer(HOMES, people=PEOPLE.tolist()),
        "WEIGHT_FIELD": "people",
        "FIXED": stores("own", OWN, OWN_SIZES),
        "COMPETITORS": stores("rival", RIVALS, RIVAL_SIZES, brand=[*"ababa"]),
        **dict.fromkeys(("FIXED_NAME_FIELD", "COMPETITOR_NAME_FIELD"), "title"),
        **dict.fromkeys(("FIXED_SIZE_FIELD", "COMPETITOR_SIZE_FIELD"), "size"),
        "MEASURE": 1,
    }
    return run("compete", log, **{**given, **changes})
