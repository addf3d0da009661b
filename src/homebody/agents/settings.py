"""Changing an agent's configuration by settings that are written as on a command line."""

from collections.abc import Mapping
from typing import TypeVar

import msgspec

from homebody.core.errors import HomebodyError

AnyConfig = TypeVar("AnyConfig", bound=msgspec.Struct)


def changed(config: AnyConfig, settings: Mapping[str, str]) -> AnyConfig:
    values, kind = msgspec.structs.asdict(config), type(config)
    for key, value in settings.items():
        if key not in values:
            raise HomebodyError(f"Unknown setting {key!r}: use one of {', '.join(values)}.")
        values[key] = value
        try:
            config = msgspec.convert(values, kind, strict=False)
        except msgspec.ValidationError:
            allowed = _allowed(kind.__annotations__[key])
            raise HomebodyError(f"Bad value {value!r} for {key}: use {allowed}.") from None
    return config


def _allowed(annotation: object) -> str:
    match msgspec.inspect.type_info(annotation):
        case msgspec.inspect.LiteralType(values):
            return " or ".join(map(str, values))
        case msgspec.inspect.FloatType(ge=low, le=high):
            return f"a number from {low} to {high}"
        case msgspec.inspect.IntType(ge=low, le=high):
            return (
                f"a whole number, {low} or more" if high is None else f"a whole number from {low} to {high}"
            )
    return "true or false"
