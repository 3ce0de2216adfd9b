"""A t-SNE map of any clustering: its input, its fitting and its scene."""
