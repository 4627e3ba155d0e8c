"""Results on standard output and messages on standard error. A file's text stays text."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TextIO

from antring.errors import InputError

# Control codes, and the marks that reorder the text round them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def show(*lines: str) -> None:
    """Print a result. A reader that has gone, as `head` does, is no error."""
    try:
        _write(sys.stdout, lines)
    except BrokenPipeError:
        pass
    except OSError as error:
        raise InputError(f"cannot write to standard output: {error.strerror}") from None


def tell(message: str) -> None:
    """Print a message, if there is anywhere to print it."""
    with suppress(OSError):
        _write(sys.stderr, [f"antring: {message}"])


def announce_compiling() -> None:
    from antring.compiling import on_first_compile

    def announce() -> None:
        fault = cache_fault()
        often = "happens once" if fault is None else f"will happen again, as {fault}"
        tell(f"compiling, which is not charged to a limit; this {often}")

    on_first_compile(announce)


def cache_fault() -> str | None:
    """Why compiled code cannot be kept, if so."""
    from antring.jit import cache_root, is_writable

    root = cache_root()
    return None if is_writable(root) else f"{root} cannot be written (set NUMBA_CACHE_DIR)"


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def discard(stream: TextIO) -> None:
    """Send whatever is still written to the stream nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _write(stream: TextIO | None, lines: Iterable[str]) -> None:
    if stream is None:
        return
    encoding = stream.encoding or "utf-8"
    text = "".join(f"{printable(line)}\n" for line in lines)
    try:
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except OSError:
        # Or Python tries the same bytes again on exit, and reports that with a traceback.
        discard(stream)
        raise
