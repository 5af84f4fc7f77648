"""Writing a file so that a failure leaves what was there before."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pca_studio.locale import Message
from pca_studio.notices import InputError


def protect(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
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
        raise InputError("cannot_write", message) from error
    finally:
        with suppress(OSError):
            draft.unlink()
