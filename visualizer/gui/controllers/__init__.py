"""Practice, exercises and lessons in the window."""
