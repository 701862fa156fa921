"""Translations. `scripts/translate` collects every string literal that is passed to `tr`."""

from __future__ import annotations

from pathlib import Path

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QCoreApplication, QLocale, QTranslator

CONTEXT = "fckmeans"


def tr(text: str, /, **values: object) -> str:
    """Translate `text`, then fill in its {placeholders}."""
    return str(QCoreApplication.translate(CONTEXT, text)).format(**values)


def language() -> QLocale:
    """The language that the plugin speaks now. Each translation names its own."""
    return QLocale(tr("en_US"))


def load_translator() -> QTranslator:
    """The translator for QGIS's language. It is empty where there is no translation."""
    translator = QTranslator()
    translator.load(f"{CONTEXT}_{QgsApplication.locale()}", str(Path(__file__).parent))
    return translator
