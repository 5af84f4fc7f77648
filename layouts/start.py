"""The start screen."""

from dash import html
from dash.development.base_component import Component

from layouts.parts import attributes, button
from pca_studio.examples import EXAMPLES
from pca_studio.locale import Translator


def start_screen(t: Translator) -> Component:
    drop_zone = [
        html.Strong(t("Drop a spreadsheet here")),
        button(t("Choose a file"), "primary", data_command="open"),
        html.Span(t("Excel, CSV, SPSS, Stata or a saved project, just as it is. You can also paste cells.")),
    ]
    examples = [
        html.Button(
            [html.Strong(t(example.title)), html.Span(t(example.purpose)), html.Small(t(example.credit))],
            type="button",
            **attributes(data_command="example", data_argument=key),
        )
        for key, example in EXAMPLES.items()
    ]
    return html.Div(
        [
            html.H1(t("Principal component analysis")),
            html.P(t("From a spreadsheet to figures and tables fit for a thesis."), className="lead"),
            html.Div(drop_zone, className="drop-zone"),
            html.H2(t("Or try an example")),
            html.Div(examples, className="examples"),
        ],
        className="start",
    )
