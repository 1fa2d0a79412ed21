"""The key that keeps identifiers unreadable, and the few that a config may hold. It is never in the output."""

import hmac
import json
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocanalysis.errors import InputError
from rocanalysis.files import unfinished_name
from rocanalysis.words import fold

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

KEY_VARIABLE = "ROCANALYSIS_KEY"

_SEALED = "sealed:"


def derived(purpose: str) -> bytes:
    """A key of 32 bytes for one purpose."""
    return hmac.digest(_secret().encode(), purpose.encode(), "sha256")


def with_identifiers(config: dict[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    """A study's keys with `change` applied to each value that names a subject."""
    columns = {fold(config[key]) for key in ("id", "cluster") if config.get(key)}

    def changed(column: str | None, block: dict[str, Any], *lists: str) -> dict[str, Any]:
        named = lists if column and fold(column) in columns else ()
        return block | {key: [change(value) for value in block[key]] for key in named}

    where = {column: changed(column, block, "one_of", "none_of") for column, block in config["where"].items()}
    validation = config["validation"]
    return config | {"where": where, "validation": validation and changed(validation["column"], validation, "value")}


def seal(value: Any) -> str:
    """Encrypt a value, always in the same way, so that digests and comparisons still work."""
    return _SEALED + _cipher().encrypt(json.dumps(value).encode(), None).hex()


def unseal(text: str) -> Any:
    from cryptography.exceptions import InvalidTag

    try:
        return json.loads(_cipher().decrypt(bytes.fromhex(text.removeprefix(_SEALED)), None))
    except (InvalidTag, ValueError):
        raise InputError(
            "The study's config names subjects, who are stored only under a key that is not at hand. "
            f"Set {KEY_VARIABLE} to the key that the study is run with."
        ) from None


def _cipher() -> "AESSIV":
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

    return AESSIV(derived("config"))


@cache
def _secret() -> str:
    """The user's own, made on first use. Where none can be kept, it lasts for this process and its steps."""
    if given := os.environ.get(KEY_VARIABLE, "").strip():
        return given
    fresh = secrets.token_hex(32)
    with suppress(OSError, RuntimeError):
        path = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "rocanalysis" / "key"
        if not path.exists():
            _create(path, fresh)
        return path.read_text().strip() or fresh
    os.environ[KEY_VARIABLE] = fresh
    return fresh


def _create(path: Path, secret: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = unfinished_name(path)
    try:
        temporary.touch(mode=0o600)
        temporary.write_text(secret + "\n")
        # Unlike a rename, a link leaves in place the key that another job has just made.
        with suppress(FileExistsError):
            os.link(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
