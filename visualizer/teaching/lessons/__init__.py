"""Lessons: from a TOML file (`schema`, `reader`) to computed pages (`lesson`)."""
