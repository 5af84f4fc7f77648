"""Rules that hold across the whole source."""

import ast
import sys

import pytest

from pca_studio import settings
from pca_studio.sections import SECTIONS
from tests import messages
from tests.reference import ROOT

LAYERS = ["app", "callbacks", "layouts", "pca_studio", "pca_core"]


def imported(folder):
    names = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    assert names
    return names


def packages(folder):
    return {name.split(".")[0] for name in imported(folder)}


@pytest.mark.parametrize("layer", LAYERS[1:])
def test_imports_point_one_way(layer):
    assert not packages(layer) & set(LAYERS[: LAYERS.index(layer)])


def test_the_core_needs_only_numpy():
    assert packages("pca_core") - sys.stdlib_module_names == {"numpy", "pca_core"}


def test_the_product_works_without_a_browser_or_the_test_oracles():
    assert not packages("pca_studio") & {"dash", "flask", "scipy", "sklearn"}


def test_exports_know_nothing_of_pca():
    analysis = tuple(f"pca_studio.{name}" for name in ("study", "fit", "analyses", "sections", "charts", "settings"))
    assert not [name for name in imported("pca_studio/exports") if name.startswith(analysis)]


def test_every_message_is_translated_once():
    assert messages.problems() == []


def all_settings():
    return {*settings.SHARED, *(setting for section in SECTIONS for setting in section.settings)}


def test_no_two_settings_share_a_key():
    assert len({setting.key for setting in all_settings()}) == len(all_settings())


def test_every_setting_is_documented():
    manual = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    assert sorted(setting.key for setting in all_settings() if f"`{setting.key}`" not in manual) == []
