"""Practice questions, grading, worksheets and lessons."""
