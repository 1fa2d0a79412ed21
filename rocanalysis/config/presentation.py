"""Keys that only the report reads: changing them never redoes the statistics."""

from pydantic import Field

from rocanalysis.config.base import Keys, Names


class MarkerText(Keys):
    """How one marker is named in the report."""

    label: str | None = Field(None, description="The marker's name in the report.")
    unit: str | None = Field(None, description="The unit of its values.")


class PresentationKeys(Keys):
    """What rendering reads."""

    title: str | None = Field(None, description="The report's title.")
    logo: str | None = Field(None, description="An image for the title page, relative to the config file.")
    templates: str | None = Field(None, description="A folder of templates that override single sections.")


class BaselineKeys(Keys):
    """What the baseline table reads."""

    baseline: Names = Field([], description="Columns to describe by class in a baseline table.")
