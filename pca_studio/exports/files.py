"""Writing a file so that a failure leaves what was there before."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pca_studio.locale import Message
from pca_studio.notices import InputError


def protect(path: Path, inputs: Iterable[Path]) -> None:
    exists = os.path.exists  # Path.exists raises for a name that is too long
    if exists(path) and any(exists(source) and path.samefile(source) for source in inputs):
        message = Message("{name} is an input of this analysis and is never replaced. Choose another name.", name=path)
        raise InputError("is_input", message)


@contextmanager
def replacing(path: Path, inputs: Iterable[Path]) -> Iterator[Path]:
    """A draft to write, which becomes `path` once it is whole."""
    protect(path, inputs)
    draft = path.parent / f".{secrets.token_hex(8)}.part"
    try:
        draft.touch()
        yield draft
        draft.replace(path)
    except OSError as error:
        message = Message(
            "{name} cannot be written ({reason}). If it is open in another program, close it.",
            name=path,
            reason=error.strerror,
        )
        if not isinstance(error, PermissionError):
            message = Message("{name} cannot be written ({reason}).", name=path, reason=error.strerror)
        raise InputError("cannot_write", message) from error
    finally:
        with suppress(OSError):
            draft.unlink()
