"""Reading the text and the pictures of a report."""

import re
from base64 import b64decode
from html import unescape

import numpy as np
from qgis.PyQt.QtGui import QColor, QImage

# This name breaks a page that does not escape it.
AWKWARD = "</script><b>\"x'&"


def texts(tag, markup):
    found = re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", markup, re.DOTALL)
    return [unescape(re.sub("<[^>]*>", "", each)) for each in found]


def section(page, heading):
    return page.split(f"<h2>{heading}</h2>")[1].split("</section>")[0]


def rows(page, heading):
    return [texts("td", row) for row in section(page, heading).split("<tr ")[1:]]


def picture(page):
    return QImage.fromData(b64decode(re.search('base64,([^"]*)', page)[1]))


def colours_in(image):
    image = image.convertToFormat(QImage.Format.Format_ARGB32)
    pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint32)
    return pixels.reshape(image.height(), image.width())


def share_painted(colour, page):
    """The share of the map's pixels that have this colour."""
    return np.mean(colours_in(picture(page)) == QColor(colour).rgb())


def map_key(page):
    return texts("li", section(page, "Map"))
