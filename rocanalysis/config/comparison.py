"""Keys for comparing markers and subgroups."""

from pydantic import Field

from rocanalysis.config.base import Keys, Proportion


class Equivalence(Keys):
    """How large a difference may be and still not matter."""

    margin: Proportion = Field(description="The largest difference in AUC that does not matter.")


class ComparisonKeys(Keys):
    """What comparisons read."""

    reference: str | None = Field(None, description="Compare the other markers with this one only.")
    equivalence: Equivalence | None = Field(None, description="Margins for equivalence and non-inferiority.")
