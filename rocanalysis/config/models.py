"""Keys for covariate adjustment and for scores that combine markers."""

from pydantic import Field

from rocanalysis.config.base import Keys, Names


class ModelKeys(Keys):
    """What covariate adjustment and fitted scores read."""

    covariates: Names = Field([], description="Columns for which each marker's curve is adjusted.")

    def model_columns(self) -> list[str]:
        """Every column or marker that these keys name."""
        return list(self.covariates)
