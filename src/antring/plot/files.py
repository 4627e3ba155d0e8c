"""The kinds of picture file. They can be checked before a search, with nothing heavy loaded."""

from importlib.util import find_spec
from pathlib import Path

from antring.errors import InputError
from antring.output import FilePath

STILLS = ("png", "svg", "pdf")
KINDS = (*STILLS, "html", "gif")


def picture_format(path: FilePath, kinds: tuple[str, ...] = KINDS) -> str:
    """The format that the path's ending names, if it is one of `kinds` and can be written."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in kinds:
        endings = ", ".join(f".{known}" for known in kinds)
        raise InputError(f"{path}: the name of this picture must end in {endings}")
    if kind == "html" and find_spec("plotly") is None:
        raise InputError(
            f"{path}: an interactive page needs Plotly: install antring with its `html` extra, "
            "or run `pip install plotly`"
        )
    return kind
