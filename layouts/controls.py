"""Controls as components. Each id says what it changes, so one callback serves them all."""

import json
from collections.abc import Mapping
from typing import Any

import dash_bootstrap_components as dbc
from dash import dcc, html
from dash.development.base_component import Component

from layouts.parts import attributes, button
from pca_studio.controls import Attach, Button, Choice, Control, Controls, Number, Several, Target, Text, Toggle
from pca_studio.locale import Translator

_MOST_IN_A_MENU = 200
_MOST_TICK_BOXES = 40


def control_row(controls: Controls, t: Translator) -> Component:
    row = html.Div([control(item, t) for item in controls.items], className="controls")
    if controls.folded:
        return html.Details([html.Summary(controls.folded), row], className="folded", key=controls.folded)
    return row


def control(item: Control, t: Translator) -> Component:
    match item:
        case Choice():
            return _field(item, _menu(item))
        case Several():
            return _several(item, t)
        case Number():
            limits: dict[str, Any] = {"min": item.low, "max": item.high, "step": item.step}
            return _field(item, _input(item, type="number", **limits))
        case Text():
            return _field(item, _input(item, type="text", maxLength=200))
        case Toggle():
            return html.Div(
                dbc.Switch(id=_id(item.target), label=item.label, value=item.value), **_marked(item, "field")
            )
        case Button():
            style, name = "primary" if item.primary else "outline-secondary", item.label if item.symbol else None
            action = {"data_patch": item.patch, "data_command": item.command, "data_argument": item.argument}
            return button(item.symbol or item.label, style, name, aria_label=name, **action)
        case Attach():
            parts: list[Component] = [button(item.label, data_command="attach", data_argument=item.key)]
            if item.name:
                parts += [html.Span(item.name), button(t("Remove this file"), "link", data_patch={item.key: None})]
            return html.Div(parts, className="field")


def _path(target: Target) -> list[str]:
    return [target] if isinstance(target, str) else list(target)


def _id(target: Target, also: Mapping[str, Any] | None = None) -> dict[str, str]:
    """A menu's values are JSON, since a browser would turn them into text; `also` marks it as one."""
    return {"control": json.dumps({"path": _path(target), "also": also}).encode().hex()}


def _marked(item: Choice | Several | Number | Text | Toggle, class_name: str) -> dict[str, Any]:
    setting = ".".join(_path(item.target))
    return {"className": class_name, "key": setting, **attributes(data_setting=setting)}


def _field(item: Choice | Number | Text, field: Component) -> Component:
    return html.Label([html.Span(item.label), field], **_marked(item, "field"))


def _input(item: Number | Text, **properties: Any) -> Component:
    value = "" if item.value is None else item.value
    return dbc.Input(
        id=_id(item.target), value=value, placeholder=item.placeholder, debounce=True, size="sm", **properties
    )


def _menu(item: Choice) -> Component:
    options: Any = [{"label": label, "value": json.dumps(value)} for value, label in item.options.items()]
    shared: dict[str, Any] = {"id": _id(item.target, item.also), "options": options, "value": json.dumps(item.value)}
    if len(options) > _MOST_IN_A_MENU:
        return dcc.Dropdown(**shared, clearable=False, className="long-list")
    return dbc.Select(**shared, size="sm")


def _several(item: Several, t: Translator) -> Component:
    options: Any = [{"label": label, "value": value} for value, label in item.options.items()]
    shared: dict[str, Any] = {"id": _id(item.target), "options": options, "value": list(item.value)}
    field: Component
    if len(options) > _MOST_TICK_BOXES:
        words: Any = {
            "search": t("Search"),
            "select_all": t("Select all"),
            "deselect_all": t("Clear"),
            "selected_count": t("{n} selected", n="{num_selected}"),
            "no_options_found": t("Nothing found"),
        }
        field = dcc.Dropdown(**shared, multi=True, placeholder=t("Search"), labels=words, className="long-list")
    else:
        field = dbc.Checklist(**shared, inline=True)
    return html.Fieldset([html.Legend(item.label), field], **_marked(item, "field several"))
