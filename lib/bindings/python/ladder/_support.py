"""What the generated classes are built on."""

from __future__ import annotations

import atexit
import os
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, Self

from . import _native

if TYPE_CHECKING:
    from . import Code, CursorPage, Standing

# A number, or on a board with several columns a tuple of them.
Score = int | float | tuple[int | float, ...]
Path = str | bytes | os.PathLike[str]

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)


class Error(Exception):
    """A failure that the library reports. There is a subclass for each code."""

    code: Code


class Handle:
    """It is released when it is collected, or at the end of its `with` block."""

    __slots__ = ("__weakref__", "_handle")
    _handle: int

    def __new__(cls, *_: object) -> Self:
        raise TypeError(f"a {cls.__name__} comes from a call, such as Store.open")

    def release(self, _free: Any = _native.free) -> None:
        """Gives the handle up now. A store closes with the last handle from it."""
        _free(self._handle)

    __del__ = release

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


class Rows(Handle):
    __slots__ = ()

    if TYPE_CHECKING:

        def page_after(self, cursor: str | bytes, count: int) -> CursorPage: ...

    def __iter__(self) -> Iterator[Standing]:
        """Every row, best first, a page at a time. Use a snapshot's view to get one state."""
        page = self.page_after("", 1000)
        yield from page.rows
        while page.has_next:
            page = self.page_after(page.next, 1000)
            yield from page.rows


class Operations:
    __slots__ = ("_operations",)

    def __init__(self) -> None:
        self._operations: list[tuple[object, ...]] = []

    def __len__(self) -> int:
        return len(self._operations)

    def clear(self) -> None:
        self._operations.clear()


def from_time(time: datetime) -> int:
    if not isinstance(time, datetime) or time.utcoffset() is None:
        raise TypeError(f"expected a datetime with a time zone, not {time!r}")
    return (time - EPOCH) // MILLISECOND


def from_duration(duration: timedelta) -> int:
    if not isinstance(duration, timedelta):
        raise TypeError(f"expected a timedelta, not {duration!r}")
    # Upwards, because zero would turn an option off.
    return -(-duration // MILLISECOND)


def bind(classes: dict[str, Any], errors: list[type[Error]]) -> None:
    """Hands the extension the package's classes. `errors` are for the codes from 1 on."""
    for code, error in enumerate(errors, 1):
        error.code = classes["Code"](code)

    def make_error(code: int, message: bytes) -> Error:
        kind: type[Error] = errors[code - 1] if code <= len(errors) else Error
        return kind(message.decode(errors="replace"))

    _native.bind(
        classes
        | {
            "from_time": from_time,
            "to_time": lambda milliseconds: EPOCH + milliseconds * MILLISECOND,
            "from_duration": from_duration,
            "to_duration": lambda milliseconds: milliseconds * MILLISECOND,
            "make_error": make_error,
        }
    )
    atexit.register(_native.stop_callbacks)
