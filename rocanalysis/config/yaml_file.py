"""Reading a config file as people type it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from rocanalysis.errors import InputError

Place = tuple[str, ...]
"""The keys that lead to a value."""

_WITHOUT_CONFIG = "To start from a data file, with no config, use `rocanalysis report`."


class _Loader(yaml.SafeLoader):
    """Leaves as text what YAML 1.1 would guess at: a marker NO, a label 01, a title 12:30, a date."""

    yaml_implicit_resolvers: dict[Any, Any] = {}


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[-+]?\.inf",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def read_yaml(path: Path) -> tuple[dict[str, Any], list[tuple[Place, str]]]:
    """The keys in a file, and a problem for each key that it gives twice."""
    try:
        loader = _Loader(path.read_bytes())
        root = loader.get_single_node()
        repeated = list(_settle_keys(root, (), set()))
        keys = root and loader.construct_document(root)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. {_WITHOUT_CONFIG}") from None
    except yaml.MarkedYAMLError as error:
        raise InputError(_syntax_message(path, error)) from None
    except yaml.YAMLError:
        raise InputError(
            f"{path}: this is not a YAML file in UTF-8. Save it as UTF-8 text. {_WITHOUT_CONFIG}"
        ) from None
    if not isinstance(keys, dict):
        raise InputError(f"{path}: a config file holds keys and values, starting with 'studies:'. {_WITHOUT_CONFIG}")
    return keys, repeated


def _settle_keys(node: yaml.Node | None, place: Place, visited: set[int]) -> Iterator[tuple[Place, str]]:
    """Make every key text, as typed, and yield those that repeat."""
    if id(node) in visited:
        return
    visited.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        for child in node.value:
            yield from _settle_keys(child, place, visited)
    elif isinstance(node, yaml.MappingNode):
        lines: dict[str, int] = {}
        for key, child in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if isinstance(key, yaml.ScalarNode) and name != "<<":
                key.tag = "tag:yaml.org,2002:str"
                if name in lines:
                    yield (*place, name), f"Given twice, on lines {lines[name]} and {line}. Keep one."
                lines[name] = line
            yield from _settle_keys(child, (*place, name), visited)


def _syntax_message(path: Path, error: yaml.MarkedYAMLError) -> str:
    mark = error.problem_mark
    where = f", line {mark.line + 1}" if mark else ""
    snippet = f"{mark.get_snippet()}\n" if mark and mark.get_snippet() else ""
    return (
        f"{path}{where}: this is not valid YAML ({error.problem}).\n{snippet}"
        "Indent with spaces, close every bracket, and put text that holds ': ' or '{' in single quotes."
    )
