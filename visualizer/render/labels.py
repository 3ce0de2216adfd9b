"""Text labels, positioned inside the plot so that they do not overlap."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, islice

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF

from visualizer.core.arrays import Floats
from visualizer.model.marks import Labels, LabelStyle
from visualizer.render.clipping import is_inside_rect, to_pairs
from visualizer.render.context import RenderContext
from visualizer.render.glyphs import CENTERED_SINGLE_LINE
from visualizer.render.theme import Theme, make_translucent
from visualizer.render.view_transform import Pair

PLACEMENT_ORDER = (LabelStyle.BADGE, LabelStyle.MUTED_BADGE, LabelStyle.CALLOUT, LabelStyle.NOTE, LabelStyle.NAME)
CANDIDATE_ANGLES = tuple(math.radians(degrees) for degrees in (0, 90, -90, 180, 45, -45, 135, -135))
CANDIDATE_RING_COUNT = 16
MAX_NAME_WIDTH = 160
MAX_CLEARANCE = 1e9
AMBIGUITY_MARGIN = 2
"""A name must be this many pixels nearer to its own point than to any other."""

type Candidates = Iterator[tuple[int, QRectF]]


@dataclass(frozen=True)
class LabelAppearance:
    font: QFont
    text_color: str
    padding: QSizeF
    fill: QColor | None = None
    border_color: str | None = None


@dataclass(frozen=True)
class PositionedLabel:
    text: str
    rect: QRectF
    appearance: LabelAppearance
    opacity: float
    leader_anchor: QPointF | None
    """The start of the leader line, if the label is too far from its anchor to be unambiguous."""


@cache
def _get_label_appearance(style: LabelStyle, theme: Theme) -> LabelAppearance:
    padding, bold_font = QSizeF(10, 4) * theme.scale, theme.get_font(15, bold=True)
    if style is LabelStyle.BADGE:
        return LabelAppearance(bold_font, theme.on_accent, padding, QColor(theme.accent))
    if style is LabelStyle.MUTED_BADGE:
        return LabelAppearance(bold_font, theme.surface, padding, QColor(theme.faint_text))
    if style is LabelStyle.CALLOUT:
        fill = QColor(theme.warning_soft)
        return LabelAppearance(theme.get_font(13, bold=True), theme.warning_text, padding, fill, theme.highlight_bar)
    if style is LabelStyle.NOTE:
        fill = make_translucent(theme.surface, 0.85)
        return LabelAppearance(theme.get_font(13, bold=True), theme.text, QSizeF(6, 2) * theme.scale, fill)
    return LabelAppearance(theme.get_font(13), theme.text, QSizeF(2, 0) * theme.scale)


def paint_labels(
    context: RenderContext, marks: Sequence[Labels], obstacles: Sequence[QRectF] = (), points: Floats | None = None
) -> None:
    for label in reversed(lay_out_labels(context, marks, obstacles, points)):
        appearance, rect = label.appearance, label.rect
        with context.apply_opacity(label.opacity) as painter:
            if label.leader_anchor is not None:
                painter.setPen(context.make_pen(make_translucent(context.theme.faint_text, 0.8), 1))
                painter.drawLine(label.leader_anchor, _clamp_to_rect(rect, label.leader_anchor))
            if appearance.fill is not None:
                painter.setBrush(appearance.fill)
                painter.setPen(
                    context.make_pen(appearance.border_color, 1.2) if appearance.border_color else Qt.PenStyle.NoPen
                )
                painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)
            painter.setFont(appearance.font)
            painter.setPen(QColor(appearance.text_color))
            painter.drawText(rect, CENTERED_SINGLE_LINE, label.text)


def lay_out_labels(
    context: RenderContext, marks: Sequence[Labels], obstacles: Sequence[QRectF] = (), points: Floats | None = None
) -> list[PositionedLabel]:
    """Position the labels in `PLACEMENT_ORDER`. Those with `avoids_points` cover as few of `points` as possible."""
    plot_rect, scale = context.transform.rect.adjusted(2, 2, -2, -2), context.theme.scale
    occupied, labels = list(obstacles), []
    for mark in sorted(marks, key=lambda mark: PLACEMENT_ORDER.index(mark.style)):
        appearance = _get_label_appearance(mark.style, context.theme)
        available_width = plot_rect.width() - 2 * appearance.padding.width()
        max_width = min(available_width, MAX_NAME_WIDTH * scale) if mark.style is LabelStyle.NAME else available_width
        gap = context.marker_radius + 3 if mark.style is LabelStyle.NAME else 15
        clearance = min(mark.clearance / context.transform.units_per_pixel[0], MAX_CLEARANCE)
        offset = max(clearance + 4 * scale, gap * scale)
        anchor_rect = context.get_padded_rect().adjusted(-clearance, -clearance, clearance, clearance)
        anchors = to_pairs(context.transform.to_pixels(mark.coordinates))
        for (x, y), full_text in zip(anchors, mark.texts, strict=True):
            if not full_text or not anchor_rect.contains(x, y):
                continue
            text, size = _elide_label(full_text, mark.style, context.theme, max_width)
            candidates = _generate_candidates((x, y), size, offset, mark.preferred_direction)
            if mark.avoids_points and points is not None:
                candidates = _sort_by_covered_points(context, candidates, points)
            if mark.style is LabelStyle.NAME:
                rect, has_leader = _choose_name_rect(candidates, (x, y), anchors, plot_rect, occupied)
                if any(map(rect.intersects, occupied)):
                    continue  # the plot is too small for all the names, and overlapping ones are unreadable
            else:
                ring, rect = _find_free_candidate(candidates, plot_rect, occupied)
                has_leader = ring > 1 and not clearance
            occupied.append(rect)
            labels.append(PositionedLabel(text, rect, appearance, mark.opacity, QPointF(x, y) if has_leader else None))
    return labels


def _choose_name_rect(
    candidates: Candidates, anchor: Pair, points: Sequence[Pair], plot_rect: QRectF, occupied: list[QRectF]
) -> tuple[QRectF, bool]:
    """Return the nearest unambiguous free candidate, and whether it needs a leader line."""

    def is_ambiguous(rect: QRectF) -> bool:
        min_distance = _measure_distance_to_rect(rect, anchor) + AMBIGUITY_MARGIN
        search_radius = 2 * min_distance + rect.width() + rect.height()
        nearby_points = (point for point in points if 0 < math.dist(anchor, point) < search_radius)
        return any(_measure_distance_to_rect(rect, point) < min_distance for point in nearby_points)

    unambiguous = ((ring, rect) for ring, rect in candidates if ring or not is_ambiguous(rect))
    ring, rect = _find_free_candidate(unambiguous, plot_rect, occupied)
    return rect, ring > 0 or is_ambiguous(rect)


@lru_cache(maxsize=256)
def _elide_label(full_text: str, style: LabelStyle, theme: Theme, max_width: float) -> tuple[str, QSizeF]:
    """Return `full_text` on one line, elided to `max_width`, and the size of its label."""
    appearance = _get_label_appearance(style, theme)
    metrics = QFontMetricsF(appearance.font)
    text = metrics.elidedText(" ".join(full_text.split()), Qt.TextElideMode.ElideRight, max_width)
    return text, QSizeF(metrics.horizontalAdvance(text), metrics.height()) + appearance.padding * 2


def _generate_candidates(anchor: Pair, size: QSizeF, offset: float, direction: Pair) -> Candidates:
    """Yield (ring index, rectangle) around `anchor`, from `direction` to the other sides, and then outwards."""
    width, height = size.width(), size.height()
    for ring in range(CANDIDATE_RING_COUNT):
        for angle_offset in CANDIDATE_ANGLES:
            angle = math.atan2(direction[1], direction[0]) + angle_offset + ring * math.pi / 8
            dx, dy, radius = math.cos(angle), -math.sin(angle), offset + ring * height
            # The edge or corner that faces `anchor` touches the ring.
            max_component = max(abs(dx), abs(dy))
            left = anchor[0] + dx * radius + (dx / max_component - 1) * width / 2
            top = anchor[1] + dy * radius + (dy / max_component - 1) * height / 2
            yield ring, QRectF(left, top, width, height)


def _sort_by_covered_points(context: RenderContext, candidates: Candidates, points: Floats) -> Candidates:
    pixels, margin = context.transform.to_pixels(points), context.marker_radius * context.theme.scale

    def count_covered_points(candidate: tuple[int, QRectF]) -> int:
        return int(is_inside_rect(pixels, candidate[1].adjusted(-margin, -margin, margin, margin)).sum())

    return chain(sorted(islice(candidates, len(CANDIDATE_ANGLES)), key=count_covered_points), candidates)


def _find_free_candidate(candidates: Candidates, plot_rect: QRectF, occupied: list[QRectF]) -> tuple[int, QRectF]:
    """Return the first free candidate inside `plot_rect`, or else the least occupied one after moving it inside."""
    outside = []
    for ring, rect in candidates:
        if not plot_rect.contains(rect):
            outside.append((ring, rect))
        elif not any(map(rect.intersects, occupied)):
            return ring, rect
    moved = [(ring, _move_inside(plot_rect, rect)) for ring, rect in outside or [(ring, rect)]]
    return min(moved, key=lambda candidate: sum(map(candidate[1].intersects, occupied)))


def _move_inside(plot_rect: QRectF, rect: QRectF) -> QRectF:
    top_left_range = plot_rect.adjusted(0, 0, -rect.width(), -rect.height())
    return QRectF(_clamp_to_rect(top_left_range, rect.topLeft()), rect.size())


def _measure_distance_to_rect(rect: QRectF, point: Pair) -> float:
    x, y = point
    return math.hypot(max(rect.left() - x, 0, x - rect.right()), max(rect.top() - y, 0, y - rect.bottom()))


def _clamp_to_rect(rect: QRectF, point: QPointF) -> QPointF:
    return QPointF(max(min(point.x(), rect.right()), rect.left()), max(min(point.y(), rect.bottom()), rect.top()))
