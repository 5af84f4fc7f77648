"""“Show as Python”: a short script that gives the page's numbers."""

import json
from pprint import pformat
from typing import Any

from pca_studio import contents, resolved, settings
from pca_studio.analyses import regression
from pca_studio.locale import Translator
from pca_studio.project import as_json
from pca_studio.study import Study

_DRAWING = {
    setting.key
    for setting in (
        settings.X_AXIS,
        settings.Y_AXIS,
        settings.ARROWS,
        settings.ROW_LABELS,
        settings.SELECTION,
        settings.SEARCH,
    )
}
_WIDTH = 100
_CALLS = {"adequacy": "ps.adequacy(study)", "rotation": "ps.rotate(study).loadings"}
_CALLS_ON_ROWS = {
    "ranking": "ps.rank(study)",
    "groups": "ps.compare_groups(study).associations",
    "patterns": "ps.cluster(study).groups",
    "outliers": "ps.outliers(study).rows",
    "stability": "ps.stability(study).components",
    "reconstruction": "study.reconstruct()",
}


def script(study: Study, t: Translator) -> str:
    lines = [
        "# " + t("Run this in the folder that holds your data."),
        "import pca_studio as ps",
        "",
        "study = ps.analyze(",
        f"    {study.source.name or 'data.csv'!r},",
        *(f"    {key}={_literal(value, len(key) + 5)}," for key, value in _arguments(study).items()),
        ")",
        "print(study.eigenvalues)",
        "print(study.loadings)",
    ]
    if study.fit.observed:
        lines.append("print(study.scores)")
    return "\n".join([*lines, *(f"print({call})" for call in _calls(study))]) + "\n"


def _arguments(study: Study) -> dict[str, Any]:
    """The settings that bear on numbers, with second files by their names."""
    of_sections = (setting for section in contents.offered().values() for setting in section.settings)
    known = {setting.key for setting in (*settings.SHARED, *of_sections)} - _DRAWING
    given = {key: value for key, value in study.recipe.values.items() if key in known}
    for setting in resolved.attachments():
        if entry := study[setting]:
            overrides = {key: value for key, value in entry.items() if key not in ("file", "name")}
            name = resolved.name_of(entry)
            given[setting.key] = {"file": name, **overrides} if overrides else name
    if study[settings.COMPONENTS]:
        given[settings.COMPONENTS.key] = study.m  # the page lowers a count beyond the rank; `analyze` refuses it
    return {"scaling": study[settings.SCALING], "threshold": study[settings.THRESHOLD]} | given


def _calls(study: Study) -> list[str]:
    """One for each ticked section that has a function of its own."""
    keys = contents.chosen(study)
    calls = _CALLS | (_CALLS_ON_ROWS if study.fit.observed else {})
    found = [calls[key] for key in keys if key in calls]
    if "regression" in keys and study.fit.observed and (target := study[regression.TARGET]):
        from pca_studio.sections.regression import arguments

        given = "".join(f", {name}={value!r}" for name, value in arguments(study).items() if value is not None)
        found += [f"ps.regress(study, {target!r}{given}).{result}" for result in ("coefficients", "rmse")]
    return found


def _literal(value: Any, indent: int) -> str:
    plain = json.loads(json.dumps(value, default=as_json))
    return pformat(plain, width=_WIDTH - indent, compact=True, sort_dicts=False).replace("\n", "\n" + " " * indent)
