"""Keys that only the report reads: changing them never redoes the statistics."""

from typing import Annotated, Literal

from pydantic import Field

from rocanalysis.config.base import Keys, Names, OneOrMany


class MarkerText(Keys):
    """How one marker is named in the report."""

    label: str | None = Field(None, description="The marker's name in the report.")
    unit: str | None = Field(None, description="The unit of its values.")


class PresentationKeys(Keys):
    """What rendering reads."""

    title: str | None = Field(None, description="The report's title.")
    logo: str | None = Field(
        None, description="A PNG or JPEG image for the first page, relative to the config file."
    )
    templates: str | None = Field(
        None, description="A folder of templates that override single sections, relative to the config file."
    )
    figure_formats: Annotated[list[Literal["svg", "pdf", "png"]], OneOrMany] = Field(
        ["svg"], description="Formats for `figures/`. SVG is always written; PNG has 300 dpi."
    )


class BaselineKeys(Keys):
    """What the baseline table reads."""

    baseline: Names = Field([], description="Columns to describe by class in a baseline table.")
