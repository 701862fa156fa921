"""Cases on one street, in which a trip is equally long by every kind of travel."""

from itertools import product

from fckmeans.tests.geometries import roads
from fckmeans.tests.helpers import MOST_VISITS, layer, matrix_of

TRAVELS = ["straight", "roads", "matrix"]
# There is a town at the depot, a larger one at 1000, and a hamlet at 3000.
TOWN_XS, TOWN_PEOPLE = [0, 900, 1000, 1100, 3000], [5, 4, 4, 4, 1]
# Nobody visits a library from farther away than this.
LIBRARY_REACH = 400


def on_street(xs, name="sites", **columns):
    """A layer of points with titles such as “at 1000”."""
    return layer([(x, 0) for x in xs], name=name, title=[f"at {x}" for x in xs], **columns)


def street_case(
    travel="straight", fixed=(0,), sites=(), proposed=(), homes=TOWN_XS, people=TOWN_PEOPLE, **more
):
    """The parameters for places that are given by their positions along the street."""
    given = {
        "INPUT": on_street(homes, "homes", people=list(people)),
        "INPUT_ID_FIELD": "title",
        "WEIGHT_FIELD": "people",
        "MEASURE": 1,
    }
    if fixed:
        given |= {"FIXED": on_street(fixed, "depots"), "FIXED_NAME_FIELD": "title"}
    if sites:
        given |= {"CANDIDATES": on_street(sites), "CANDIDATE_NAME_FIELD": "title"}
    if proposed:
        given |= {"PROPOSED": on_street(proposed, "idea"), "PROPOSED_NAME_FIELD": "title"}
    if travel == "roads":
        given["NETWORK"] = roads([(-1000, 0), (4000, 0)])
    if travel == "matrix":
        pairs = product(homes, {*fixed, *(sites or ()), *proposed})
        given["MATRIX"] = matrix_of((f"at {x}", f"at {y}", abs(x - y)) for x, y in pairs)
    return {**given, **more}


def library_case(travel, **changes):
    """A street with the aim “Most visits”.

    The library at 0 draws 100 + 0.75 × 40 = 130 visits. One at 1000 would add 80 + 0.5 × 60 = 110,
    one at 1100 would add 0.75 × 140 = 105, and one at 3000 would add 90.
    """
    given = {
        "homes": [0, 100, 1000, 1200, 3000],
        "people": [100, 40, 80, 60, 90],
        "sites": [1000, 1100, 3000],
        "OBJECTIVE": MOST_VISITS,
        "SERVICE_DISTANCE": LIBRARY_REACH,
    }
    return street_case(travel, **{**given, **changes})
