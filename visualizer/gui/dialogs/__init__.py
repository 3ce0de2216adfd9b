"""The export commands and their dialog."""
