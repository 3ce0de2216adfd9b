"""Functions that paint frames with a QPainter, their caches and the theme. This layer has no widgets."""
