"""Reference results from R (see data/reference/README.md), and optional data that may not be shipped."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "tests" / "data" / "reference"
EXTRA = Path(os.environ.get("PCA_STUDIO_EXTRA_DATA", ROOT.parent / "shared"))


def path(case):
    return REFERENCE / f"{case}.csv"


def data(case):
    return pd.read_csv(path(case), index_col=expected(case)["data"]["label"])


def expected(case):
    return json.loads((REFERENCE / f"{case}.json").read_text(encoding="utf-8"))


def array(block):
    """A matrix or a vector of the JSON files as an array."""
    return np.array(block["values"] if "columns" in block else list(block.values()), dtype=float)


def assert_matches(actual, block, rtol=1e-8, atol=1e-10):
    np.testing.assert_allclose(np.asarray(actual, dtype=float), array(block), rtol=rtol, atol=atol)


def extra(relative):
    """A file that has no licence to be shipped; the test skips without it."""
    if not (EXTRA / relative).exists():
        pytest.skip(f"{relative} is not available")
    return EXTRA / relative
