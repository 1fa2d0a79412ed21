"""Where each caution stands: on the first page, unless it concerns numbers that are not there."""

import re
from collections.abc import Sequence

from rocanalysis.config import Marker, Study
from rocanalysis.report.document import Block, Cautions, Details, Items
from rocanalysis.report.numbers import count
from rocanalysis.report.pair_view import group_name
from rocanalysis.report.text import Code, Strong, Text
from rocanalysis.report.view import StudyView
from rocanalysis.results import Caution
from rocanalysis.words import counted, listing

_ABOUT_MODELS = ("poor_fit", "hooked")
_MOST_NAMED = 10
_MOST_PRINTED = 30
_CONFIG_KEY = re.compile(f"`((?:{'|'.join([*Study.model_fields, *Marker.model_fields])})(?:: \\w+)?)`")


def summary_cautions(view: StudyView) -> Cautions:
    cautions = view.results.cautions
    items = _items(view, [each for each in cautions if not (_about_model(view, each) or _about_screened(view, each))])
    if screened := {each.marker for each in cautions if _about_screened(view, each)}:
        items.append(f"The data section has cautions about {counted(len(screened), 'marker')} not analysed in full.")
    return Cautions(items)


def model_cautions(view: StudyView, marker: str) -> Cautions:
    cautions = [each for each in view.results.cautions if each.marker == marker and _about_model(view, each)]
    return Cautions([each.text for each in cautions], "About the binormal model")


def screened_cautions(view: StudyView) -> list[Block]:
    items = _items(view, [each for each in view.results.cautions if _about_screened(view, each)])
    if len(items) > _MOST_PRINTED:
        items[_MOST_PRINTED:] = [f"And {count(len(items) - _MOST_PRINTED)} more, which are in results.json."]
    return [Details("Cautions about the markers not analysed in full", [Items(items)])] if items else []


def _about_model(view: StudyView, caution: Caution) -> bool:
    return caution.kind in _ABOUT_MODELS and caution.marker in view.markers and not caution.versus + caution.group


def _about_screened(view: StudyView, caution: Caution) -> bool:
    return caution.marker in view.results.markers and caution.marker not in view.markers


def _subject(view: StudyView, caution: Caution) -> str:
    """`versus` is a second subgroup where there is a first, and otherwise a second marker."""
    if not caution.group:
        return " against ".join(view.label(name) for name in (caution.marker, caution.versus) if name)
    groups = " against ".join(group_name(view, name) for name in (caution.group, caution.versus) if name)
    return f"{view.label(caution.marker)} ({groups})" if caution.marker else groups


def _items(view: StudyView, cautions: Sequence[Caution]) -> list[Text]:
    """A caution that holds for several markers is given once."""
    subjects: dict[str, list[str]] = {}
    for caution in cautions:
        subjects.setdefault(caution.text, []).append(_subject(view, caution))
    items: list[Text] = []
    for text, all_names in subjects.items():
        names = list(dict.fromkeys(filter(None, all_names)))
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 1 :] = [f"{count(len(names) - _MOST_NAMED + 1)} others"]
        # Cautions name config keys in backticks, as for a terminal. Any other backticks are a user's own.
        words: Text = [Code(part) if place % 2 else part for place, part in enumerate(_CONFIG_KEY.split(text))]
        items.append([Strong(f"{listing(names)}: ") if names else "", words])
    return items
