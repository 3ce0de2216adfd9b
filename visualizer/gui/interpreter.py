"""The interpreter-wide settings that windows need, applied while any is open and then restored."""

import gc
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from pyqtgraph.util.garbage_collector import GarbageCollector

from visualizer.gui.import_guard import guard_imports

LARGE_IMPORT_MODULE_COUNT = 30
SWITCH_INTERVAL = 0.0002
"""A call into Qt or NumPy may hand the GIL to a worker, which then keeps it this long, not 5 ms."""

_settings = ExitStack()
_reference_count = 0


class _FreezingCollector(GarbageCollector):  # type: ignore[misc]
    """Freezes the heap after each large import, since scanning scikit-learn and pandas takes about 100 ms.

    Points and traces are in no reference cycle, so they are freed even when frozen.
    """

    def __init__(self) -> None:
        super().__init__()
        self._module_count = 0
        self.check()

    def check(self) -> None:
        if len(sys.modules) > self._module_count + LARGE_IMPORT_MODULE_COUNT:
            self._module_count = len(sys.modules)
            gc.freeze()
        super().check()


@contextmanager
def configure_interpreter(*, may_freeze: bool) -> Iterator[None]:
    """Apply the settings until the last of any overlapping contexts exits. Call it on the GUI thread.

    `may_freeze` allows `gc.freeze`. Pass False if the caller's own code can run before the context exits.
    """
    global _reference_count
    if not _reference_count:
        _settings.enter_context(_collect_on_gui_thread(may_freeze))
        _settings.enter_context(guard_imports())
        _settings.callback(sys.setswitchinterval, _get_exact_switch_interval())
        sys.setswitchinterval(SWITCH_INTERVAL)
    _reference_count += 1
    try:
        yield
    finally:
        _reference_count -= 1
        if not _reference_count:
            _settings.close()


def _get_exact_switch_interval() -> float:
    """`setswitchinterval` truncates to microseconds, so half of one keeps a round trip from losing one."""
    return sys.getswitchinterval() + 0.5e-6


@contextmanager
def _collect_on_gui_thread(may_freeze: bool) -> Iterator[None]:
    """Collect cycles from a timer. Automatic collection could free a Qt object on a worker, which crashes."""
    was_enabled = gc.isenabled()
    freezes = may_freeze and not gc.get_freeze_count()  # gc.unfreeze would release the caller's objects too
    collector = _FreezingCollector() if freezes else GarbageCollector()  # both call gc.disable
    try:
        yield
    finally:
        collector.timer.stop()
        if freezes:
            gc.unfreeze()
        gc.collect()  # frees the closed windows here, before any other thread can
        if was_enabled:
            gc.enable()
