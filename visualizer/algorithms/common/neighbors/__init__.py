"""Neighbour search. Algorithms use `interface.py`, which `CoordinateIndex` implements with the other modules."""
