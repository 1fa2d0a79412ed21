"""The key that keeps identifiers unreadable, and the few that a config may hold. It is never in the output."""

import hashlib
import hmac
import json
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from rocanalysis.errors import InputError
from rocanalysis.files import unfinished_name

KEY_VARIABLE = "ROCANALYSIS_KEY"

_SEALED = "sealed:"
_TAG_BYTES = 16


def derived(purpose: str, content: bytes = b"") -> bytes:
    """32 bytes that cannot be told from random ones without the key."""
    return hmac.digest(_secret().encode(), purpose.encode() + b"\0" + content, "sha256")


def with_identifiers(config: dict[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    """A study's keys with `change` applied to each value that names a subject."""
    columns = {_plain(config[key]) for key in ("id", "cluster") if config.get(key)}

    def changed(column: str | None, block: dict[str, Any], *lists: str) -> dict[str, Any]:
        named = lists if column and _plain(column) in columns else ()
        return block | {key: [change(value) for value in block[key]] for key in named}

    where = {column: changed(column, block, "one_of", "none_of") for column, block in config["where"].items()}
    validation = config["validation"]
    return config | {"where": where, "validation": validation and changed(validation["column"], validation, "value")}


def seal(value: Any) -> str:
    """Encrypt a value, always in the same way, so that digests and comparisons still work (the SIV scheme)."""
    plain = json.dumps(value).encode()
    tag = derived("tag", plain)[:_TAG_BYTES]
    return _SEALED + (tag + _masked(plain, tag)).hex()


def unseal(text: str) -> Any:
    sealed = bytes.fromhex(text.removeprefix(_SEALED))
    tag = sealed[:_TAG_BYTES]
    plain = _masked(sealed[_TAG_BYTES:], tag)
    if not hmac.compare_digest(tag, derived("tag", plain)[:_TAG_BYTES]):
        raise InputError(
            "The study's config names subjects, who are stored only under a key that is not at hand. "
            f"Set {KEY_VARIABLE} to the key that the study is run with."
        )
    return json.loads(plain)


def _masked(content: bytes, tag: bytes) -> bytes:
    stream = hashlib.shake_256(derived("stream", tag)).digest(len(content))
    return bytes(one ^ other for one, other in zip(content, stream, strict=True))


def _plain(column: str) -> str:
    return " ".join(column.casefold().split())


@cache
def _secret() -> str:
    """The user's own, made on first use. Where none can be kept, it lasts for this process only."""
    if given := os.environ.get(KEY_VARIABLE, "").strip():
        return given
    fresh = secrets.token_hex(32)
    with suppress(OSError, RuntimeError):
        path = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "rocanalysis" / "key"
        if not path.exists():
            _create(path, fresh)
        return path.read_text().strip() or fresh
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
