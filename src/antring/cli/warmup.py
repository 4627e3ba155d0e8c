"""`antring warmup`."""

import time

from antring.cli import terminal
from antring.errors import InputError


def warmup() -> None:
    """Compile everything now, for an image or a CI cache, so that no later run has to."""
    from antring.warm_up import warm_up

    if fault := terminal.cache_fault():
        raise InputError(f"nothing could be kept: {fault}")
    began = time.perf_counter()
    terminal.announce_compiling()
    warm_up()
    terminal.show(f"Ready after {time.perf_counter() - began:.1f} s: nothing is left to compile.")
