"""Keys that only the report reads: changing them never redoes the statistics."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from rocanalysis.config.base import Keys, Names, OneOrMany

STARD_ITEMS = tuple(
    f"{number}{part}" for number in range(1, 31) for part in ("ab" if number in (10, 12, 13, 21) else [""])
)


class MarkerText(Keys):
    """How one marker is named in the report."""

    label: str | None = Field(None, description="The marker's name in the report.")
    unit: str | None = Field(None, description="The unit of its values.")


class AuthorText(Keys):
    """The author's own words, as plain text. An empty line starts a new paragraph."""

    summary: str = Field("", description="Opens the summary: the question that the study asks.")
    data: str = Field("", description="Opens the data section: who the subjects are.")
    methods: str = Field("", description="Opens the methods: the design, the tests, the reference standard.")
    discussion: str = Field("", description="A section of its own, after the results.")


class PresentationKeys(Keys):
    """What rendering reads."""

    title: str | None = Field(None, description="The report's title.")
    authors: Names = Field([], description="The authors' names.")
    affiliations: Names = Field([], description="Lines under the authors' names.")
    text: AuthorText = Field(default_factory=AuthorText, description="Your own text for the report.")
    logo: str | None = Field(None, description="A PNG or JPEG image for the first page, relative to the config file.")
    templates: str | None = Field(
        None, description="A folder of templates that override single sections, relative to the config file."
    )
    figure_formats: Annotated[list[Literal["svg", "pdf", "png"]], OneOrMany] = Field(
        ["svg"], description="Formats for `figures/`. SVG is always written; PNG has 300 dpi."
    )
    stard: dict[str, str] | None = Field(
        None, description="Add a STARD 2015 appendix: `true`, or your own text under each item's number."
    )

    @field_validator("stard", mode="before")
    @classmethod
    def _read_stard(cls, items: Any) -> Any:
        if isinstance(items, bool):
            return {} if items else None
        if isinstance(items, dict) and (unknown := [str(n) for n in items if str(n) not in STARD_ITEMS]):
            raise ValueError(f"STARD has no item '{unknown[0]}'. Its items are {', '.join(STARD_ITEMS)}.")
        return items


class BaselineKeys(Keys):
    """What the baseline table reads."""

    baseline: Names = Field([], description="Columns to describe by class in a baseline table.")
