"""The table as read."""

from dash import html
from dash.development.base_component import Component

from pca_studio.locale import Translator
from pca_studio.study import Study


def data_grid(study: Study, t: Translator) -> Component:
    return html.Div()
