"""A study and the whole config, put together from the keys of each stage."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from rocanalysis.config.alerts import AlertKeys
from rocanalysis.config.analysis import MarkerMethods, MethodKeys
from rocanalysis.config.base import Keys, OneOrMany
from rocanalysis.config.comparison import ComparisonKeys
from rocanalysis.config.data import DataKeys, MarkerSource
from rocanalysis.config.decisions import DecisionKeys, MarkerDecisions
from rocanalysis.config.models import ModelKeys
from rocanalysis.config.presentation import BaselineKeys, MarkerText, PresentationKeys
from rocanalysis.config.simulation import Simulation
from rocanalysis.errors import suggestion


class Marker(MarkerDecisions, MarkerMethods, MarkerSource, MarkerText):
    """One test under study."""


class Study(AlertKeys, PresentationKeys, BaselineKeys, ModelKeys, ComparisonKeys, DecisionKeys, MethodKeys, DataKeys):
    """One data set, its markers and the questions asked of them."""

    markers: dict[str, Marker] = Field(
        min_length=1, description="The markers: a list of column names, or each name with its own keys."
    )

    @field_validator("markers", mode="before")
    @classmethod
    def _accept_plain_names(cls, markers: Any) -> Any:
        if isinstance(markers, str):
            markers = [markers]
        if isinstance(markers, dict):
            return {name: {} if keys is None else keys for name, keys in markers.items()}
        if not isinstance(markers, list | tuple):
            return markers
        named: dict[Any, Any] = {}
        for entry in markers:
            for name, keys in (entry if isinstance(entry, dict) else {str(entry): None}).items():
                if name in named:
                    raise ValueError(f"'{name}' is listed twice.")
                named[name] = keys or {}
        return named

    @model_validator(mode="after")
    def _check_reference(self) -> Self:
        if self.reference is not None and self.reference not in self.markers:
            hint = suggestion(self.reference, self.markers)
            raise ValueError(f"The reference '{self.reference}' is not among the markers.{hint}")
        return self

    def covariate_columns(self) -> list[str]:
        """The columns, other than markers, that the analysis needs as numbers or categories."""
        named = dict.fromkeys([*self.model_columns(), *self.baseline])
        return [name for name in named if name not in self.markers]


def _check_folder_name(name: str) -> str:
    if not (name[:1].isalnum() and all(letter.isalnum() or letter in "_-. " for letter in name)):
        raise ValueError("It names a folder: use letters, digits, spaces, '_', '-' and '.'.")
    return name


FolderName = Annotated[str, Field(max_length=100), AfterValidator(_check_folder_name)]


class Config(Keys):
    """The whole of `config.yaml`."""

    studies: dict[FolderName, Study] = Field({}, description="The studies, each under its folder's name.")
    formats: Annotated[list[Literal["html", "pdf", "docx"]], OneOrMany] = Field(
        ["html", "pdf"], min_length=1, description="The forms in which each report is written."
    )
    out: str = Field("results", description="The output folder, relative to the current one.")
    base_dir: str | None = Field(
        None, description="The folder that paths are relative to. Needed only in a Snakemake `module`."
    )
    thesis: bool = Field(False, description="Also write the reproduction of Kutálek's thesis.")
    simulations: dict[FolderName, Simulation] = Field(
        {}, description="Simulation studies, each under its folder's name."
    )
