"""The default method. It has nothing to tune."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, ClassVar

from antring.budget import Budget, Search

if TYPE_CHECKING:
    from antring.search.task import Task


@dataclass(frozen=True)
class Auto:
    name: ClassVar[str] = "auto"

    only_polish: bool = False
    """For `solve(polish=True)`: Lin-Kernighan alone, from the task's initial tour."""

    def search(self, task: "Task", budget: Budget) -> Search:
        return _import_search()(task, budget, self.only_polish)


@cache
def _import_search() -> Callable[["Task", Budget, bool], Search]:
    from antring.compiling import off_the_clock

    with off_the_clock():
        from antring.methods.auto.search import search

    return search
