"""One module for each bundled lesson, named like the lesson with underscores.

Its `check_claims(pages, answered)` receives a `PageRun` (see `test_lesson_claims.py`) for each page number: as the page
opens, and after its question is answered. Every digit that the lesson's text contains must go through `assert_text`,
unless it matches the module's optional `NON_NUMERIC_PATTERN`, a regular expression for names and formulas.
"""
