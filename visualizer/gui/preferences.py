"""Settings that persist between runs of the application."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

APP_NAME = "Cluster Steps"


def get_data_directory() -> Path:
    """Return the directory of the settings and the recovery files. `CLUSTER_STEPS_HOME` overrides it."""
    data_location = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("CLUSTER_STEPS_HOME") or Path(data_location, "cluster-steps"))


def open_settings() -> QSettings:
    return QSettings(str(get_data_directory() / "settings.ini"), QSettings.Format.IniFormat)


def read_choice_setting(key: str, choices: list[str]) -> str:
    """Return the value of `key` if it is one of `choices`, and otherwise the first choice."""
    value = str(open_settings().value(key))
    return value if value in choices else choices[0]
