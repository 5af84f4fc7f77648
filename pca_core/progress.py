"""Progress of long loops. A listener cancels the work by raising."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[float], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of this thread's tracked loops, from 0 to 1, to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tracked(items: Sequence[T]) -> Iterator[T]:
    """Yield `items`, reporting before each the share that is done."""
    listener = _listener.get()
    for done, item in enumerate(items):
        if listener:
            listener(done / len(items))
        yield item
