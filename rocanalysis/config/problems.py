"""From pydantic's faults to a few plain lines."""

import re
from copy import deepcopy
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from rocanalysis.config.base import Keys
from rocanalysis.config.yaml_file import Place

Problem = tuple[Place, str]

_BRANCH = re.compile(r"(constrained-)?(bool|int|float|str|date|datetime)|[a-z-]+\[.+\]")
_UNKNOWN_KEY = re.compile(r"Unknown key '(.*?)'\.")
_EXPECTED = "Input should be "
_PLAIN_WORDS = {
    "a valid string": "text",
    "a valid boolean": "true or false",
    "a valid integer": "a whole number",
    "a valid number": "a number",
    "a valid list": "a list",
    "a valid tuple": "a list",
    "a valid dictionary": "keys with values",
}


def problems_in(model: type[Keys], keys: Any) -> list[Problem]:
    """Everything that is wrong with `keys`, one problem for each place."""
    keys = deepcopy(keys)
    faults: list[ErrorDetails] = []
    # An unknown key hides the other faults of its block, so look again without it.
    while fresh := [fault for fault in _faults(model, keys) if fault not in faults]:
        faults += deepcopy(fresh)
        for fault in fresh:
            for key in _UNKNOWN_KEY.findall(fault["msg"]) if isinstance(fault["input"], dict) else []:
                fault["input"].pop(key, None)
        if not any(_UNKNOWN_KEY.search(fault["msg"]) for fault in fresh):
            break
    by_place: dict[Place, list[ErrorDetails]] = {}
    for fault in faults:
        by_place.setdefault(_place(fault["loc"], keys), []).append(fault)
    inner = {place[:depth] for place in by_place for depth in range(len(place))}
    return [(place, text) for place, found in by_place.items() for text in _texts(found, place in inner)]


def describe(source: str, problems: list[Problem]) -> str:
    """One message that lists `problems` under the name of their file."""
    lines = [f"  {'.'.join(place)}: {text}" if place else f"  {text}" for place, text in problems]
    return "\n".join([f"{source}:", *lines])


def _faults(model: type[Keys], keys: Any) -> list[ErrorDetails]:
    try:
        model.model_validate(keys)
    except ValidationError as error:
        return error.errors(include_url=False, include_context=False)
    return []


def _block_names(block: type[Keys] = Keys) -> set[str]:
    return {block.__name__}.union(*map(_block_names, block.__subclasses__()))


def _place(location: tuple[int | str, ...], keys: Any) -> Place:
    """The location as the user typed it: without union branches, and with lists counted from 1."""
    place: list[str] = []
    for part in location:
        if isinstance(keys, dict) and part in keys:
            place.append(str(part))
            keys = keys[part]
        elif isinstance(part, int):
            if isinstance(keys, list | tuple):
                place.append(f"item {part + 1}")
                keys = keys[part] if part < len(keys) else None
        elif not (_BRANCH.fullmatch(part) or part == "[key]" or part in _block_names()):
            place.append(part)
            keys = None
    return tuple(place)


def _texts(faults: list[ErrorDetails], has_inner_faults: bool) -> list[str]:
    """What to say of one place. The branches of a union become one list of what would do."""
    stated = [_sentence(fault) for fault in faults if not fault["msg"].startswith(_EXPECTED)]
    if stated or has_inner_faults:
        return list(dict.fromkeys(stated))
    expected = dict.fromkeys(_expectation(fault["msg"].removeprefix(_EXPECTED)) for fault in faults)
    given = faults[0]["input"]
    typed = "nothing" if given is None else repr(given)
    return [f"Expected {', or '.join(expected)}, but got {typed if len(typed) <= 60 else typed[:57] + '...'}."]


def _expectation(text: str) -> str:
    return next((plain for words, plain in _PLAIN_WORDS.items() if text.startswith(words)), text)


def _sentence(fault: ErrorDetails) -> str:
    if fault["type"] == "missing":
        return "This is required."
    text = fault["msg"].removeprefix("Value error, ").replace(" after validation", "")
    return text if text.endswith((".", "?")) else f"{text}."
