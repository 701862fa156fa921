"""What the log and the report say about travel by road."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
from qgis.core import QgsProcessingFeedback

from ...core.arrays import Ints
from ...core.model.problem import Problem
from ...core.progress import Progress
from ...core.travel.roads.ferries import find_ferry_riders
from ...core.travel.roads.network import Network
from ...i18n import tr
from ..parameters.inputs import Mode, RoadsInput
from ..reading.travel.ways import LineCounts
from .wording import amount, listed, percent, quoted, weight


def describe_trips(roads: str, wanted: RoadsInput, barriers: str | None) -> str:
    """Say how trips by road are measured. `roads` and `barriers` are names of layers."""
    sentences = [
        tr(
            "Trips follow the roads of “{layer}”: the {route} route for {mode}, {way}.",
            layer=roads,
            route=tr("fastest") if wanted.fastest else tr("shortest"),
            mode=_name_mode(wanted.mode),
            way=tr("to the center") if wanted.to_center else tr("from the center"),
        )
    ]
    if wanted.fastest and wanted.mode is Mode.DRIVING:
        sentences.append(_describe_traffic(wanted))
    if not wanted.ferries:
        sentences.append(tr("Ferries are left out."))
    if barriers is not None:
        sentences.append(tr("Roads are closed where they touch “{layer}”.", layer=barriers))
    return " ".join(sentences)


def tell_of_layer(
    feedback: QgsProcessingFeedback,
    layer: str,
    wanted: RoadsInput,
    kind: str,
    tally: LineCounts,
    unknowns: Sequence[str],
) -> None:
    """Say what was recognised in a road layer of some `kind`, and what was not."""
    feedback.pushInfo(
        tr(
            "Layer “{layer}” is read as {kind}. Usable for {mode}: {usable} of {lines}, of "
            "which {one_way} are one-way.",
            layer=layer,
            kind=kind,
            mode=_name_mode(wanted.mode),
            usable=amount(tally.usable),
            lines=amount(tally.lines),
            one_way=amount(tally.one_way),
        )
    )
    if tally.access_only or tally.ferries:
        feedback.pushInfo(
            tr(
                "Ways without through traffic: {access_only}. Ferry lines: {ferries}.",
                access_only=amount(tally.access_only),
                ferries=amount(tally.ferries),
            )
        )
    if unknowns:
        feedback.pushInfo(
            tr(
                "This layer tells nothing of: {topics}. An OpenStreetMap .pbf file has them all.",
                topics="; ".join(unknowns),
            )
        )
    if tally.cut_short:
        feedback.pushWarning(
            tr(
                "Roads of “{layer}” whose tags are cut short or unreadable: {count}. They may have "
                "lost a direction, a speed limit or an access rule. A Shapefile keeps only 254 "
                "characters of a text, so use the original file or export it as a GeoPackage.",
                layer=layer,
                count=amount(tally.cut_short),
            )
        )
    if tally.odd_directions:
        feedback.pushWarning(
            tr(
                "Roads with an unknown direction: {count}, with {values}. They count as if "
                "they had none.",
                **_count_values(tally.odd_directions),
            )
        )
    if wanted.fastest and tally.odd_speeds:
        # Most ways in OpenStreetMap have no speed limit, which is nothing to warn of.
        usual = not wanted.speed_field and set(tally.odd_speeds) <= {"", "0"}
        (feedback.pushInfo if usual else feedback.pushWarning)(
            tr(
                "Roads without a usable speed: {count}, with {values}. They take the default.",
                **_count_values(tally.odd_speeds),
            )
        )


def tell_of_barriers(
    feedback: QgsProcessingFeedback, layer: str, closed: int, stranded: Sequence[str]
) -> None:
    """Say how many stretches of road the barriers close, and which sites stand on those."""
    if closed:
        feedback.pushInfo(
            tr("Stretches of road closed by “{layer}”: {count}.", layer=layer, count=amount(closed))
        )
    else:
        feedback.pushWarning(
            tr(
                "Layer “{layer}” touches no usable road, so it closes nothing. Check the layer, "
                "its filter and its CRS.",
                layer=layer,
            )
        )
    if stranded:
        feedback.pushWarning(
            tr(
                "Some facilities or sites are on a closed road, which nobody can take: {names}.",
                names=listed(stranded),
            )
        )


def tell_of_ferries(
    feedback: QgsProcessingFeedback,
    problem: Problem,
    sites: Ints,
    labels: Ints | None,
    progress: Progress,
) -> None:
    """Say how much demand takes a ferry, if any ferry runs.

    Without `labels`, everybody goes to the nearest of the `sites`.
    """
    network, weights = problem.travel, problem.given.weights
    if not isinstance(network, Network) or not len(sites):
        return
    if not np.any(network.graph.ferry & ~network.graph.closed):
        return
    riding = float(weights[find_ferry_riders(network, sites, labels, progress)].sum())
    words = {"weight": weight(riding), "share": percent(riding / weights.sum())}
    if labels is None:
        text = tr("Demand that takes a ferry to its nearest center: {weight} ({share}).", **words)
    else:
        text = tr("Demand that takes a ferry: {weight} ({share}).", **words)
    feedback.pushInfo(text)


def _describe_traffic(wanted: RoadsInput) -> str:
    words = {"factor": amount(wanted.traffic_factor), "field": wanted.speed_field}
    if wanted.speed_field and wanted.traffic_factor == 1:
        return tr("Speeds are those of field “{field}”.", **words)
    if wanted.speed_field:
        return tr(
            "Driving minutes are {factor} times those at the speeds of field “{field}”.", **words
        )
    if wanted.traffic_factor == 1:
        return tr("Minutes are for free-flowing traffic, so real trips often take longer.")
    return tr("Driving minutes are {factor} times those in free-flowing traffic.", **words)


def _name_mode(mode: Mode) -> str:
    """Name a way of travelling within a sentence."""
    return (tr("driving"), tr("walking"), tr("cycling"))[mode]


def _count_values(values: Counter[str]) -> dict[str, str]:
    commonest = [value or "NULL" for value, _ in values.most_common()]
    return {"count": amount(sum(values.values())), "values": quoted(commonest)}
