"""Writes configuration.md and config.schema.json from the typed config: `python docs/generate.py`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from rocanalysis.config import Config, Marker, Study

INTRODUCTION = """\
# Configuration

<!-- Made by docs/generate.py from rocanalysis/config/. Edit the descriptions there. -->

One YAML file describes any number of studies. An unknown key is an error that names the nearest valid one.
Where a key takes a list, a single value may stand for it.

```yaml
formats: [html, pdf]
studies:
  sepsis:                          # writes results/sepsis/
    title: Markers of sepsis at admission
    data: data/sepsis.xlsx         # relative to this file
    outcome: diagnosis
    positive: sepsis
    markers:
      pct: {label: Procalcitonin, unit: ng/ml, cutoffs: [0.5]}
      albumin: {direction: lower}
      grade: {levels: [none, mild, severe]}
    groups: [sex]
    prevalence: 0.1
    partial_auc: {fpr: [[0, 0.2]]}
    cutoff_rules: {min_sensitivity: 0.95, costs: {false_negative: 10}}
```

`rocanalysis.analyze` takes the keys of a study as keywords. [config.schema.json](config.schema.json) describes
the keys in their long form, for editors that complete them.
"""


def blocks_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for part in get_args(annotation):
        yield from blocks_in(part)


def default_of(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if value is None or value in ([], {}, "") or isinstance(value, BaseModel):
        return ""
    shown = json.dumps(value, default=lambda block: block.model_dump(exclude_defaults=True))
    return "`" + shown.replace('"', "") + "`"


def choices_in(annotation: Any) -> list[str]:
    parts = get_args(annotation)
    return [name for part in parts for name in ([part] if isinstance(part, str) else choices_in(part))]


def rows(fields: dict[str, FieldInfo], prefix: str = "") -> Iterator[str]:
    for name, field in fields.items():
        meaning = (field.description or "").replace("|", "\\|")
        unnamed = [choice for choice in choices_in(field.annotation) if f"`{choice}`" not in meaning]
        if unnamed:
            meaning += " Takes " + ", ".join(f"`{choice}`" for choice in choices_in(field.annotation)) + "."
        yield f"| `{prefix}{name}` | {default_of(field)} | {meaning} |"
        named = ".*" if getattr(field.annotation, "__origin__", None) is dict else ""
        for block in dict.fromkeys(blocks_in(field.annotation)):
            if block not in (Study, Marker):
                yield from rows(block.model_fields, f"{prefix}{name}{named}.")


def table(title: str, fields: dict[str, FieldInfo]) -> str:
    return "\n".join([f"## {title}\n", "| Key | Default | Meaning |", "|---|---|---|", *rows(fields), ""])


def page() -> str:
    titles = {
        "DataKeys": "A study: its data",
        "MethodKeys": "A study: estimates and intervals",
        "DecisionKeys": "A study: cut-offs",
        "ComparisonKeys": "A study: comparisons",
        "ModelKeys": "A study: covariates and scores",
        "BaselineKeys": "A study: its report",
        "PresentationKeys": "A study: its report",
        "AlertKeys": "A study: alerts",
    }
    parts = {"The top level": Config.model_fields, titles["DataKeys"]: {"markers": Study.model_fields["markers"]}}
    for block in reversed(Study.__bases__):
        parts.setdefault(titles[block.__name__], {}).update(block.model_fields)
    parts["A marker"] = Marker.model_fields
    return "\n".join([INTRODUCTION, *(table(title, fields) for title, fields in parts.items())])


def files() -> dict[Path, str]:
    folder = Path(__file__).parent
    schema = json.dumps(Config.model_json_schema(), indent=1, ensure_ascii=False) + "\n"
    return {folder / "configuration.md": page(), folder / "config.schema.json": schema}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
