"""3-D figures fill their area from any side, and their surfaces are smooth."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from explorer.plots.figure import Axis, Figure, Ink, Mesh
from explorer.render.cached_layer import CachedLayer
from explorer.render.camera import Camera, paint_3d
from explorer.render.painter import Painter
from explorer.render.theme import LIGHT

AREA = QRectF(0, 0, 700, 700)


def hill():
    x, y = np.meshgrid(*[np.linspace(-1, 1, 25)] * 2)
    z = np.exp(-2 * (x**2 + y**2))
    faces = (255 * z[1:, 1:]).astype(np.uint8)
    shades = tuple((Ink.ACCENT, 0.3 + level / 400) for level in range(256))
    mesh = Mesh(x, y, z, faces=faces, shades=shades)
    return Figure([mesh], Axis("", (-1, 1)), Axis("", (-1, 1)), Axis("", (0, 1)))


@pytest.mark.parametrize("elevation", [-30, 0, 24, 60, 90])
def test_a_surface_stays_in_its_area_and_keeps_its_size_as_it_turns(elevation):
    figure = hill()
    cameras = [Camera(figure, AREA, (azimuth, elevation)) for azimuth in range(0, 360, 15)]
    mesh = figure.marks[0]
    pixels = np.array([camera(mesh.x, mesh.y, mesh.z) for camera in cameras])
    assert pixels.min() > 0 and pixels.max() < 700
    assert len({camera.scale for camera in cameras}) == 1


def test_a_hill_reaches_the_top_of_its_area():
    figure = hill()
    mesh = figure.marks[0]
    assert Camera(figure, AREA, (-55, 24))(mesh.x, mesh.y, mesh.z)[1].min() < AREA.height() / 10


def test_no_facets_show_on_a_surface(qapp):
    image = QImage(700, 700, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as qt:
        paint_3d(Painter(qt, LIGHT, AREA, True), Camera(hill(), AREA, (-55, 24)), CachedLayer())
    red = np.frombuffer(image.constBits(), np.uint8).reshape(700, 700, 4)[250:450, 300:400, 2]
    assert np.ptp(red) > 40 and np.abs(np.diff(red.astype(int), axis=0)).max() <= 3
