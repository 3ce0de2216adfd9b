"""Scene elements that several algorithms share."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace

from visualizer.core.arrays import Ints
from visualizer.core.messages import gettext
from visualizer.model.frame import View
from visualizer.model.marks import CachedLayer, Mark, MarkerStyle, PaletteColor, PointShape, PointStyle
from visualizer.model.scene import LegendEntry, Scene

NOISE_STYLE = PointStyle(PointShape.CROSS, PaletteColor.GRAY)
MAX_UNCACHED_ITEMS = 100
"""Up to this many items are faster to redraw than to cache as a layer."""


def cache_by_projection(build_scene: Callable[[View], Scene]) -> Callable[[View], Scene]:
    """Cache the result of `build_scene` for the latest projection, since projecting the points can be slow."""
    cache: dict[object, Scene] = {}

    def get_scene(view: View) -> Scene:
        nonlocal cache
        if (scene := cache.get(view.projection_key)) is None:
            scene = build_scene(view)
            cache = {view.projection_key: scene}
        return scene

    return get_scene


def cache_marks(
    key: Hashable, item_count: int, build_marks: Callable[[], tuple[Mark, ...]], opacity: float = 1.0
) -> Iterator[Mark]:
    """Yield marks that are constant for `key`, unless they are invisible."""
    if opacity and item_count > MAX_UNCACHED_ITEMS:
        yield CachedLayer(key, build_marks, opacity)
    elif opacity and item_count:
        yield from (replace(mark, opacity=opacity) for mark in build_marks())


def cache_mark(key: Hashable, item_count: int, build_mark: Callable[[], Mark], opacity: float = 1.0) -> Iterator[Mark]:
    return cache_marks(key, item_count, lambda: (build_mark(),), opacity)


def build_cluster_legend(sizes: Ints, max_count: int | None = None) -> tuple[LegendEntry, ...]:
    """Return an entry for each of the first `max_count` clusters. The last entry counts the omitted ones."""
    entries = [
        LegendEntry(gettext("Cluster {number} · {size}", number=index + 1, size=size), MarkerStyle.MEMBER, index)
        for index, size in enumerate(sizes[:max_count].tolist())
    ]
    return *entries[:-1], *(replace(last, omitted_count=len(sizes) - len(entries)) for last in entries[-1:])
