"""The translations are complete and compiled."""

from string import Formatter
from xml.etree import ElementTree

import pytest
from qgis.PyQt.QtCore import QTranslator

from fckmeans.algorithms.messages.wording import percent
from fckmeans.i18n import CONTEXT
from fckmeans.scripts.catalogue import list_source_strings
from fckmeans.tests.helpers import ROOT


def placeholders(text):
    return sorted(name for _, name, _, _ in Formatter().parse(text) if name is not None)


@pytest.mark.parametrize("path", (ROOT / "i18n").glob("*.ts"), ids=lambda path: path.stem)
def test_every_string_is_translated_with_its_placeholders_and_compiled(path):
    messages = ElementTree.parse(path).iter("message")
    written = {each.findtext("source"): each.findtext("translation") for each in messages}
    assert list(written) == list_source_strings(), "run scripts/translate"
    compiled = QTranslator()
    assert compiled.load(str(path.with_suffix(".qm")))
    for source, translation in written.items():
        assert translation, source
        assert placeholders(translation) == placeholders(source), source
        assert compiled.translate(CONTEXT, source.encode()) == translation, "run scripts/translate"


def test_a_minus_stands_before_the_turkish_percent_sign(turkish):
    assert (percent(-0.321), percent(0.321)) == ("-%32,1", "%32,1")
