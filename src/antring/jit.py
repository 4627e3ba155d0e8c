"""How kernels are compiled and cached. Numba's options stand here alone."""

import hashlib
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Self, TypeVar

import numba
import platformdirs
from numba.core.caching import UserProvidedCacheLocator
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

import antring.compiling  # noqa: F401 (it listens to the compiler)

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^from antring([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_decorating = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and may not allocate."""
    source, _ = _source(function.__module__)
    with _caching_in(_cache_folder(function.__module__)):
        compiled: Any = numba.njit(cache=bool(source), nogil=True, **_OPTIONS)(function)
    # A full or read-only disk or a damaged file must not cost the run. Numba has no option.
    compiled._cache._guard_against_spurious_io_errors = partial(
        suppress, OSError, EOFError, UnpicklingError
    )
    return compiled


def gpu_kernel(function: Callable[..., None]) -> Any:
    """Compile a function that Python launches on a GPU. It can call `inline` functions."""
    from numba import cuda

    # numba-cuda takes no locator, so its folder must be writable.
    with _caching_in(folder := _cache_folder(function.__module__)):
        return cuda.jit(cache=is_writable(folder))(function)


def cache_root() -> Path:
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("antring"))


def is_writable(folder: Path) -> bool:
    """Make the folder if need be."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


class _Locator(UserProvidedCacheLocator):  # type: ignore[misc]
    """Finds a cache that is read-only, or whose install was copied, as in a container image."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Self:
        return cls(function, file)  # without Numba's trial write

    @classmethod
    def get_suitable_cache_subpath(cls, _: str) -> str:
        return ""  # not a hash of the install's path

    def get_source_stamp(self) -> None:
        """No time of a file: the folder's name stands for the sources."""


@contextmanager
def _caching_in(folder: Path) -> Iterator[None]:
    """Numba reads these settings as it decorates. The user's own functions keep theirs."""
    config = numba.config
    with _decorating:
        users = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(folder), f"{__name__}._Locator"
        try:
            yield
        finally:
            config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = users


def pinned(function: Function, *arguments: Any) -> Function:
    """A kernel for arguments of just these types, which spares each call a look at theirs."""
    return function.compile(tuple(map(numba.typeof, arguments)))  # type: ignore[attr-defined]


def inner(function: Function) -> Function:
    """Compile a function that only kernels call. Having no Python wrapper, it compiles sooner."""
    return numba.extending.register_jitable(**_OPTIONS)(function)


def inline(function: Function) -> Function:
    """Like `inner`, and always inlined: a real call copies every field of its named tuples."""
    options = {"forceinline": True, "pipeline_class": _InlineCompiler, **_OPTIONS}
    return numba.extending.register_jitable(**options)(function)


class _InlineCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        super().__init__(typing, target, _InlineLibrary(target.codegen(), "inline"), *rest)


class _InlineLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Gives a function no machine code of its own, which would take a fifth of a first run."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage.name == "external":
                function.linkage = "available_externally"


# No reference counts, which cost a fifth of the speed, and no test for division by zero.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


@numba.extending.intrinsic  # type: ignore[untyped-decorator]
def claim(_: Any, counter: Any) -> tuple[Any, Callable[..., Any]]:
    """In a kernel, `claim(counter)` adds one to `counter[0]` atomically and gives its old value."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = context.make_array(counter)(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", first, context.get_constant(counter.dtype, 1), "monotonic")

    return counter.dtype(counter), generate


@cache
def _source(module: str) -> tuple[str, list[str]]:
    """A module's text and the names that it imports from this package, or nothing."""
    path = _PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")
    if module == "antring" or not path.is_file():
        return "", []
    text = path.read_text(encoding="utf-8")
    imported = []
    for parent, names in _IMPORT.findall(text):
        imported.append(f"antring{parent}")
        imported += [f"antring{parent}.{name}" for name in re.findall(r"\w+", names)]
    return text, imported


@cache
def _cache_folder(module: str) -> Path:
    """A folder named by every source that the module's kernels can reach.

    Numba checks only a kernel's own file, so it would run stale code after a callee changed.
    """
    reached, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += _source(name)[1]
    sources = "".join(_source(name)[0] for name in sorted(reached))
    build = f"{numba.__version__} {numba.config.BOUNDSCHECK} {sources}"
    digest = hashlib.sha256(build.encode()).hexdigest()[:16]
    return cache_root() / digest
