"""From YAML to the typed config, with mistakes told in the user's terms."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from rocanalysis.config.base import Keys
from rocanalysis.config.study import Config
from rocanalysis.errors import InputError

Block = TypeVar("Block", bound=Keys)


def parse(model: type[Block], keys: Any, source: str) -> Block:
    """Validate `keys` against `model`, or raise one InputError that lists every problem in `source`."""
    try:
        return model.model_validate(keys)
    except ValidationError as error:
        problems = [
            f"  {'.'.join(map(str, fault['loc'])) or 'top level'}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        ]
        raise InputError("\n".join([f"{source}:", *problems])) from None


def load_config(path: Path) -> Config:
    """Read a config file. Its folder becomes `base_dir`."""
    config = parse(Config, yaml.safe_load(path.read_bytes()), str(path))
    return config.model_copy(update={"base_dir": str((path.parent / (config.base_dir or "")).resolve())})
