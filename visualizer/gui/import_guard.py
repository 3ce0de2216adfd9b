"""Keeps a package that one thread is still importing from being used half-initialized by another.

An `import` statement waits for the importing thread, but a lookup in `sys.modules` does not. scikit-learn
looks there for pandas and pyarrow, and reads `pandas.DataFrame` from whatever it finds.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


class _InitializingModule(ModuleType):
    def __getattr__(self, name: str) -> object:
        if sys.modules.get(self.__name__) is self:  # importlib reads attributes before it adds the module
            import_module(self.__name__)  # waits for the module's import lock, unless this thread holds it
        return ModuleType.__getattribute__(self, name)


class _GuardedLoader(SourceFileLoader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _InitializingModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        if type(module) is _InitializingModule:  # a module may have set its own class
            module.__class__ = ModuleType  # type: ignore[assignment]


class _GuardedFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        """Return a spec with the guarded loader for a top-level source module, and None for a submodule."""
        spec = PathFinder.find_spec(name) if path is None else None
        if spec and type(spec.loader) is SourceFileLoader:
            spec.loader = _GuardedLoader(name, spec.loader.path)
        return spec


@contextmanager
def guard_imports() -> Iterator[None]:
    """Make reading a missing attribute of a package wait until its import has finished."""
    finder = _GuardedFinder()
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
