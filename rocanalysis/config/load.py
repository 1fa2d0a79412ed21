"""From YAML to the typed config, with mistakes told in the user's terms."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from rocanalysis.config.base import Keys
from rocanalysis.config.problems import Problem, describe, problems_in
from rocanalysis.config.study import Config
from rocanalysis.config.yaml_file import read_yaml
from rocanalysis.errors import InputError

Block = TypeVar("Block", bound=Keys)

RESERVED_NAMES = ("thesis", "index.html", "status.json")
"""What the workflow itself puts in the output folder."""

_SECTIONS = ("studies", "simulations")


@dataclass(frozen=True)
class Sorted:
    """A config whose sound studies can run while the others wait for a fix."""

    config: Config
    refused: dict[str, str]
    """What is wrong with each of the other studies and simulations, by name."""


def parse(model: type[Block], keys: Any, source: str) -> Block:
    """Validate `keys` against `model`, or raise one InputError that lists every problem in `source`."""
    try:
        return model.model_validate(keys)
    except ValidationError:
        raise InputError(describe(source, problems_in(model, keys))) from None


def load_config(path: Path) -> Config:
    """Read a config file and refuse it for any problem. Its folder becomes `base_dir`."""
    found = sort_config([path])
    if found.refused:
        raise InputError("\n".join(found.refused.values()))
    return found.config


def sort_config(files: Sequence[Path], overrides: Mapping[str, Any] | None = None) -> Sorted:
    """Merge config files and `overrides`. Only a problem outside any one study raises InputError."""
    keys: dict[str, Any] = {}
    problems: list[Problem] = []
    for file in files:
        more, repeated = read_yaml(file)
        keys = _merged(keys, more)
        problems += repeated
    keys = _merged(keys, overrides or {})
    problems += [*problems_in(Config, keys), *_workflow_problems(keys)]

    source = files[-1].name if files else "config"
    if any(len(place) < 2 or place[0] not in _SECTIONS for place, _ in problems):
        raise InputError(describe(source, problems))
    by_name: dict[str, list[Problem]] = {}
    for place, text in problems:
        by_name.setdefault(place[1], []).append((place, text))
        keys[place[0]].pop(place[1], None)
    folder = files[-1].parent if files else Path()
    keys["base_dir"] = str((folder / Path(keys.get("base_dir") or "").expanduser()).resolve())
    return Sorted(parse(Config, keys, source), {name: describe(source, own) for name, own in by_name.items()})


def _merged(keys: Mapping[str, Any], more: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(keys)
    for key, value in more.items():
        earlier = merged.get(str(key))
        nested = isinstance(value, Mapping)
        merged[str(key)] = _merged(earlier if isinstance(earlier, dict) else {}, value) if nested else value
    return merged


def _workflow_problems(keys: dict[str, Any]) -> Iterator[Problem]:
    """What a study may do in Python but not in a config: go without data, or share a folder."""
    if not any(keys.get(key) for key in (*_SECTIONS, "thesis")):
        yield (), "There is nothing to do. Add a study under 'studies:'."
    owners = dict.fromkeys(RESERVED_NAMES, "the workflow's own output")
    for section in _SECTIONS:
        blocks = keys.get(section)
        for name, block in blocks.items() if isinstance(blocks, dict) else ():
            # Windows and macOS ignore case, and Windows drops trailing dots and spaces.
            folder = unicodedata.normalize("NFC", name).casefold().rstrip(". ")
            if folder in owners:
                yield (section, name), f"It would share a folder with {owners[folder]}. Rename it."
            owners.setdefault(folder, f"{section}.{name}")
            if section == "studies" and isinstance(block, dict) and not block.get("data"):
                yield (section, name, "data"), "This is required."
