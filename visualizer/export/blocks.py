"""Vertical page layout: blocks that have a height and a paint function."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter


@dataclass(frozen=True)
class LayoutBlock:
    """Content that a page break cannot split."""

    height: float
    paint: Callable[[QPainter, QRectF], None]


def make_spacer(height: float) -> LayoutBlock:
    return LayoutBlock(height, lambda painter, rect: None)


def sum_heights(blocks: Iterable[LayoutBlock]) -> float:
    return sum(block.height for block in blocks)


def paint_blocks(painter: QPainter, blocks: Iterable[LayoutBlock], top_left: QPointF, width: float) -> None:
    top = top_left.y()
    for block in blocks:
        block.paint(painter, QRectF(top_left.x(), top, width, block.height))
        top += block.height
