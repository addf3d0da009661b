"""Where imported data is kept."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """`HOMEBODY_HOME`, or else the platform's folder for application data."""
    return Path(os.environ.get("HOMEBODY_HOME") or platformdirs.user_data_dir("homebody")).expanduser()
