"""The bytes of a file or of standard input, and their text."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from antring.errors import InputError
from antring.formats import limits
from antring.output import FilePath

STANDARD_INPUT = "-"

# One Latin code page only: on lists of names, the detector often mistakes it for the others.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030"),
)
_PIECE = 2**18


def load(path: FilePath) -> bytes:
    """The file's bytes, unpacked if they are gzip."""
    try:
        if path == STANDARD_INPUT:
            data = _read_within_limit(sys.stdin.buffer)
        else:
            limits.check_bytes(Path(path).stat().st_size)
            with Path(path).open("rb") as file:
                data = _read_within_limit(file)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
    return _unpack(data) if data.startswith(b"\x1f\x8b") else data


def name_of(path: FilePath) -> str:
    """The file's name without its extensions; nothing for standard input."""
    return "" if path == STANDARD_INPUT else Path(Path(path).name.removesuffix(".gz")).stem


def _unpack(packed: bytes) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as file:
            # Seeking unpacks without keeping anything, and stops at the end.
            limits.check_unpacked(file.seek(limits.most_unpacked(len(packed)) + 1), len(packed))
            file.rewind()
            return file.read()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"it is a damaged gzip file: {error}") from None


def _read_within_limit(file: BinaryIO) -> bytes:
    """A pipe does not tell its size, and may have no end."""
    buffer = io.BytesIO()
    while buffer.write(file.read(_PIECE)):
        limits.check_bytes(buffer.tell())
    return buffer.getvalue()


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, with every line ending as a newline, and the name of its encoding."""
    import chardet

    encoding = (
        encoding
        or chardet.detect(
            data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
        )["encoding"]
    )
    if encoding is None:
        raise InputError("it is not text, nor an .xlsx, .npy or gzip file")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except (LookupError, UnicodeError) as error:
        raise InputError(f"it cannot be read as {encoding} ({error}); see --encoding") from None
    return text.removeprefix("\ufeff"), encoding


def pieces(text: str, size: int = _PIECE) -> Iterator[str]:
    """Runs of whole lines, so that a large text is never copied or split all at once."""
    begin = 0
    while begin < len(text):
        end = text.find("\n", begin + size) + 1 or len(text)
        yield text[begin:end]
        begin = end
