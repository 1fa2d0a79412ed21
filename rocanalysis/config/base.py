"""What all parts of the config share."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from rocanalysis.errors import suggestion


class Keys(BaseModel):
    """A block of config keys. Their descriptions make the reference page."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        # Validators are built on first use: a step that never reads a block does not pay for it.
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, keys: Any) -> Any:
        if isinstance(keys, dict):
            unknown = [str(key) for key in keys if key not in cls.model_fields]
            if unknown:
                raise ValueError(
                    " ".join(f"Unknown key '{key}'.{suggestion(key, cls.model_fields)}" for key in unknown)
                )
        return keys


def _as_list(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple | set) else [value]


OneOrMany = BeforeValidator(_as_list)
"""Lets a single value stand for a list of one."""

Label = bool | int | float | str
"""A cell's value as YAML reads it: `Yes` arrives as True, and must still match the text."""

Labels = Annotated[list[Label], OneOrMany]
Names = Annotated[list[str], OneOrMany]
Proportion = Annotated[float, Field(gt=0, lt=1)]
