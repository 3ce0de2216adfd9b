"""Foundations that know no algorithm: point sets, distances, errors, messages, formatting and subprocesses."""
