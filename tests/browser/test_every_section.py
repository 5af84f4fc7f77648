"""Whatever is in SECTIONS is tested here, with no further code."""

import pytest

from pca_studio.sections import SECTIONS


@pytest.mark.parametrize(("locale", "example"), [("en-GB", "iris"), ("zh-CN", "longley")])
def test_each_section_draws_and_is_accessible(visit, locale, example):
    dashboard = visit(locale=locale).assert_accessible().example(example)
    for section in SECTIONS:
        assert dashboard.go(section.key).text(f"[data-shown={section.key}]")
        dashboard.assert_accessible()


def test_no_section_is_wider_than_a_phone(visit):
    dashboard = visit(width=390, height=800).example("usarrests")
    width = "document.documentElement.scrollWidth"
    assert [section.key for section in SECTIONS if dashboard.go(section.key).page.evaluate(width) > 390] == []
