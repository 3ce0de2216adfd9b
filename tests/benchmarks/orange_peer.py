"""Run by the Python of an environment that has Orange, with a number of points.

It prints the median seconds for one animation frame of Orange's Interactive k-Means. With 0 points it
only opens the widget, so that the caller can time its start.
"""

import os
import sys
from statistics import median
from timeit import repeat

import numpy as np
from AnyQt.QtWidgets import QApplication
from Orange.data import Table
from orangecontrib.educational.widgets.owkmeans import OWKmeans

app = QApplication([])
widget = OWKmeans()
widget.resize(1440, 860)
widget.show()
app.processEvents()
random = np.random.default_rng(0)


def move_centroids():
    x, y = random.normal(widget.k_means.centroids, 0.01).T
    widget.update_centroid_positions(x, y)
    widget.update_membership_lines(x, y)
    app.processEvents()


if count := int(sys.argv[1]):
    centers = random.uniform(-6, 6, (5, 2))
    widget.set_data(Table.from_numpy(None, random.normal(random.choice(centers, count))))
    print(median(repeat(move_centroids, number=1, repeat=5)), flush=True)
os._exit(0)  # closing down is not part of either timing
