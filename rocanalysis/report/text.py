"""Running text. A string is always plain text; emphasis, links and citations are spans beside it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["good", "warning", "bad", "neutral"]


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Muted:
    """Secondary text, such as the interval beside an estimate. In a narrow cell it takes its own line."""

    text: str


@dataclass(frozen=True)
class Badge:
    """A status. The text alone must tell it: the tone only colours it."""

    text: str
    tone: Tone = "neutral"


@dataclass(frozen=True)
class Link:
    """A link to another output, by its relative path."""

    text: str
    path: str


@dataclass(frozen=True)
class Noted:
    """Text with a remark: a footnote in a table, brackets anywhere else."""

    text: str
    note: str


@dataclass(frozen=True)
class Reference:
    text: str


@dataclass(frozen=True)
class Cite:
    """References are numbered in the order of their first citation."""

    references: tuple[Reference, ...]


Span = str | Strong | Code | Muted | Badge | Link | Noted | Cite
Text = Span | Sequence["Text"]


def spans(text: Text) -> list[Span]:
    """`text`, however nested, as one list."""
    return [text] if isinstance(text, Span) else [span for part in text for span in spans(part)]


def plain(text: Text) -> str:
    """The words alone, without citations and footnotes."""
    return "".join(span if isinstance(span, str) else span.text for span in spans(text) if not isinstance(span, Cite))


def joined(parts: Iterable[Text], separator: str = " ") -> Text:
    """The parts that are not empty, with `separator` between them."""
    return [piece for part in parts if part for piece in (separator, part)][1:]


def paragraphs_of(text: str) -> list[str]:
    """An author's text, split at its empty lines."""
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", text) if part.strip()]


def capitalized(text: str) -> str:
    """For our own wording only: a user's label, such as 'pH', keeps its case."""
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    """A note as a sentence: with a capital and a full stop."""
    return (text if text.startswith("p ") else capitalized(text)) + ("" if text.endswith((".", "?", "!")) else ".")


def printable(text: str) -> str:
    """Without the control characters that XML cannot hold."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]", " ", text)


def slug(text: str) -> str:
    """Letters, digits and hyphens only: safe as a file name and as an anchor."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub("[^a-z0-9]+", "-", letters.lower())[:60].strip("-")
