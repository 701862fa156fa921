"""Seeing the style in which a layer is drawn or reopens."""

from contextlib import contextmanager

from qgis.core import QgsExpressionContextUtils, QgsRenderContext, QgsVectorLayer
from qgis.PyQt.QtGui import QColor, QFont
from qgis.PyQt.QtWidgets import QApplication

PINK = "#ff00aa"


def legend(source, provider="ogr"):
    """What a layer that is opened afresh shows: its categories, or its one colour."""
    opened = QgsVectorLayer(str(source), "", provider)
    assert opened.isValid()
    renderer = opened.renderer()
    if renderer.type() == "singleSymbol":
        return renderer.symbol().color().name()
    return sorted(each.label() for each in renderer.categories())


def paint_pink(source, name=None, provider="ogr"):
    """As a user saves a default style: by name in the database, or beside the file."""
    opened = QgsVectorLayer(str(source), "", provider, QgsVectorLayer.LayerOptions(False))
    opened.renderer().symbol().setColor(QColor(PINK))
    if name is None:
        assert opened.saveNamedStyle(opened.styleURI())[1]
    else:
        save = getattr(opened, "saveStyleToDatabaseV2", opened.saveStyleToDatabase)
        save(name, "", True, "")


@contextmanager
def interface_font(family):
    before = QApplication.font()
    QApplication.setFont(QFont(family))
    try:
        yield
    finally:
        QApplication.setFont(before)


def label_fonts(source, provider="ogr"):
    """The font of each kind of label in a layer that is opened afresh, and whether it was found."""
    opened = QgsVectorLayer(str(source), "", provider)
    formats = [rule.settings().format() for rule in opened.labeling().rootRule().children()]
    return [(each.font().family(), each.font().bold(), each.fontFound()) for each in formats]


def symbols(shown):
    """Each feature with a copy of the symbol that draws it, or None if it is not drawn."""
    context, renderer = QgsRenderContext(), shown.renderer()
    context.expressionContext().appendScopes(
        QgsExpressionContextUtils.globalProjectLayerScopes(shown)
    )
    renderer.startRender(context, shown.fields())
    found = []
    for feature in shown.getFeatures():
        context.expressionContext().setFeature(feature)
        symbol = renderer.symbolForFeature(feature, context)
        found.append((feature, symbol and symbol.clone()))
    renderer.stopRender(context)
    return found
