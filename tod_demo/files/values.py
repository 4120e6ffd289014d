"""Typed values, from a workbook, a DataFrame or JSON, as the text that a person would expect."""

import datetime as dt
from collections.abc import Mapping

import numpy as np
import pandas as pd

SPREADSHEET_DIGITS = 15


def as_text(value: object) -> str:
    match value:
        case str():
            return value
        case Mapping():
            return ", ".join(f"{key}: {as_text(item)}" for key, item in value.items())
        case list() | tuple() | np.ndarray():
            return ", ".join(map(as_text, value))
        case _ if pd.isna(value):
            return ""
        case bool() | np.bool_():
            return "yes" if value else "no"
        case float() | np.floating():
            digits = None if value.is_integer() else SPREADSHEET_DIGITS  # 0.1 + 0.2 is 0.3, but an id stays whole
            return np.format_float_positional(value, precision=digits, fractional=False, trim="-")
        case dt.datetime():
            day = value.date().isoformat()
            return day if value.time() == dt.time() else f"{day} {as_text(value.timetz())}"
        case dt.time():
            return value.isoformat("seconds" if value.second else "minutes")
        case pd.Timedelta():
            return str(value.to_pytimedelta())
    return str(value)
