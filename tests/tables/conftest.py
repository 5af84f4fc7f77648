import itertools

import pytest

from pca_studio.tables import read_table


@pytest.fixture(scope="session")
def save(tmp_path_factory):
    """Write text or bytes to a new file with no extension, as uploads are stored."""
    folder, numbers = tmp_path_factory.mktemp("tables"), itertools.count()

    def write(content=b""):
        path = folder / str(next(numbers))
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def read(save):
    return lambda content, **options: read_table(save(content), **options)
