"""Keys for covariate adjustment and for scores that combine markers."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from rocanalysis.config.base import Keys, Names
from rocanalysis.errors import suggestion


class Score(Keys):
    """A logistic score: fitted from `predictors`, or frozen as `coefficients`."""

    predictors: Names = Field([], description="The markers and columns to combine. A plain list means the same.")
    base: Names = Field([], description="The columns of a base model, to which `predictors` are added.")
    log: Names = Field([], description="Predictors that enter as their natural logarithm.")
    intercept: float | None = Field(None, description="A frozen score's constant.")
    coefficients: dict[str, float | dict[str, float]] = Field(
        {}, description="A frozen score's weight for each column, or for each of a column's categories."
    )
    cutoff: float | None = Field(None, description="A frozen score tests positive from this value on.")

    @model_validator(mode="before")
    @classmethod
    def _accept_plain_names(cls, keys: Any) -> Any:
        return keys if isinstance(keys, dict | cls) else {"predictors": keys}

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        frozen = self.coefficients or self.intercept is not None or self.cutoff is not None
        if not (self.predictors or self.coefficients) or (frozen and (self.predictors or self.base)):
            raise ValueError("Give either `predictors` (and `base`), or `intercept`, `coefficients` and `cutoff`.")
        if frozen and self.intercept is None:
            raise ValueError("A frozen score needs its `intercept`.")
        columns = self.columns()
        if twice := [name for name in columns if columns.count(name) > 1]:
            raise ValueError(f"'{twice[0]}' is listed twice. `predictors` holds only what is added to `base`.")
        if unused := [name for name in self.log if name not in columns]:
            raise ValueError(f"'{unused[0]}' is in `log` but not in the score.{suggestion(unused[0], columns)}")
        if named := [name for name in self.log if isinstance(self.coefficients.get(name), dict)]:
            raise ValueError(f"'{named[0]}' holds categories, which have no logarithm.")
        return self

    def columns(self) -> list[str]:
        return [*self.base, *self.predictors, *self.coefficients]


class CrossValidation(Keys):
    """How fitted scores are judged."""

    folds: int = Field(10, ge=2, le=50, description="Folds, or as many as the smaller class has subjects.")
    repeats: int | None = Field(
        None, ge=1, le=200, description="Random splits into folds. By default 20, and fewer above 5,000 rows."
    )


class ModelKeys(Keys):
    """What covariate adjustment and fitted scores read."""

    covariates: Names = Field([], description="Columns for which each marker's curve is adjusted.")
    covariate_model: Literal["auto", "linear", "log_linear", "strata"] = Field(
        "auto",
        description="How a marker depends on continuous covariates. `auto` is `linear` unless that misfits, "
        "and `strata` (fifths of each covariate) for ratings and for results beyond a measuring range.",
    )
    scores: dict[str, Score] = Field({}, description="Logistic scores that combine markers, each under its name.")
    categorical: Names = Field(
        [], description="Covariates and predictors whose numbers stand for categories, such as sites 1, 2, 3."
    )
    cross_validation: CrossValidation = Field(
        default_factory=CrossValidation, description="The folds and repeats that judge fitted scores."
    )

    @model_validator(mode="after")
    def _check_categorical(self) -> Self:
        columns = self.model_columns()
        if unused := [name for name in self.categorical if name not in columns]:
            raise ValueError(
                f"'{unused[0]}' is in `categorical` but in neither `covariates` nor a score."
                f"{suggestion(unused[0], columns)}"
            )
        return self

    @model_validator(mode="after")
    def _check_covariate_model(self) -> Self:
        if self.covariate_model != "auto" and not self.covariates:
            raise ValueError("`covariate_model` needs `covariates`: the columns to adjust for.")
        return self

    def model_columns(self) -> list[str]:
        """Every column or marker that these keys name."""
        in_scores = [name for score in self.scores.values() for name in score.columns()]
        return list(dict.fromkeys([*self.covariates, *in_scores]))
