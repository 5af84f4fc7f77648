"""Compare the messages in the source with the Chinese catalogues: `python -m tests.messages`."""

import ast
from collections import defaultdict
from string import Formatter

from babel.messages.pofile import read_po

from tests.reference import ROOT


def source_messages():
    """Each template, and the first file that uses it."""
    found = {}
    for path in [
        ROOT / "app.py",
        *(p for d in ("pca_studio", "layouts", "callbacks") for p in (ROOT / d).rglob("*.py")),
    ]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call):
                name = getattr(node.func, "id", getattr(node.func, "attr", None))
                at = {"t": 0, "Message": 0, "self": 0, "plural": 1}.get(name)
                if at is not None and len(node.args) > at:
                    argument = node.args[at]
                    for text in [argument.body, argument.orelse] if isinstance(argument, ast.IfExp) else [argument]:
                        if isinstance(text, ast.Constant):
                            found.setdefault(text.value, path.relative_to(ROOT))
    return found


def placeholders(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name}


def problems():
    translations = defaultdict(dict)
    for path in sorted((ROOT / "pca_studio" / "locale" / "zh").glob("*.po")):
        with path.open("rb") as file:
            for entry in read_po(file, abort_invalid=True):
                if entry.id and entry.string:
                    translations[entry.id][path.name] = entry.string
    used = source_messages()
    found = [f"missing ({path}): {text}" for text, path in used.items() if text not in translations]
    for text, by_file in translations.items():
        if text not in used:
            found.append(f"unused {list(by_file)}: {text}")
        if len(set(by_file.values())) > 1:
            found.append(f"conflicting {by_file}: {text}")
        if any(placeholders(text) != placeholders(string) for string in by_file.values()):
            found.append(f"placeholders differ {list(by_file)}: {text}")
    return found


if __name__ == "__main__":
    print("\n".join(problems()))
