"""A search engine for 3D models: what is like this, what is a copy, and where is it used.

>>> library = akin3d.Library("parts.db")
>>> library.index("models")
>>> library.search("bracket.stl")

Every call releases the GIL, and stops on Ctrl-C.
"""

from importlib import import_module

from akin3d._native import __version__ as __version__

# The command and its readers start through this package, and must not wait for NumPy or typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from akin3d.errors import *
    from akin3d.library import *
    from akin3d.models import *
    from akin3d.results import *
else:

    def _load() -> dict[str, object]:
        parts = ["errors", "library", "models", "results"]
        modules = [import_module(f"{__name__}.{part}") for part in parts]
        public = {name: getattr(module, name) for module in modules for name in module.__all__}
        globals().update(public, __all__=[*public, "__version__"])
        return globals()

    def __getattr__(name: str) -> object:
        if name == "distributed":
            return import_module(f"{__name__}.{name}")
        # Tools probe modules for such names, which must not load everything.
        if name.startswith("_") and name != "__all__":
            raise AttributeError(name)
        try:
            return _load()[name]
        except KeyError:
            raise AttributeError(f"module 'akin3d' has no attribute {name!r}") from None

    def __dir__() -> list[str]:
        return sorted(_load()["__all__"])
