"""Small pieces that the other layouts share. assets/0-studio.js acts on their `data-` attributes."""

import json
from collections.abc import Mapping
from typing import Any

from dash import html


def attributes(**named: Any) -> dict[str, Any]:
    """Keywords for HTML attributes whose names hold a hyphen. Mappings become JSON; None is left out."""
    return {
        name.replace("_", "-"): json.dumps(value) if isinstance(value, Mapping) else value
        for name, value in named.items()
        if value is not None
    }


def button(text: Any, style: str = "outline-secondary", title: str | None = None, **named: Any) -> html.Button:
    return html.Button(text, type="button", className=f"btn btn-sm btn-{style}", title=title, **attributes(**named))


def markup(escaped_html: str, class_name: str = "", **named: Any) -> html.Article:
    """HTML made by pca_studio.exports.markup. One component per cell would cost far more than the analysis.

    No other layout uses Article, so React never reuses an element that holds children of its own.
    """
    return html.Article(className=class_name, **attributes(data_html=escaped_html, **named))
