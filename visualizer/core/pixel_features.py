"""Recognizes points that are images by feature titles such as `pixel_3_5`, which survive saving and copying."""

import re

PIXEL_TITLE = re.compile(r"pixel_(\d{1,3})_(\d{1,3})")


def infer_image_shape(columns: tuple[str, ...]) -> tuple[int, int] | None:
    """Return (height, width) if `columns` are all the pixels of an image, row by row from `pixel_0_0`."""
    if not (last := PIXEL_TITLE.fullmatch(columns[-1])):
        return None
    height, width = (int(index) + 1 for index in last.groups())
    if min(height, width) < 2 or height * width != len(columns):
        return None
    expected = tuple(f"pixel_{row}_{column}" for row in range(height) for column in range(width))
    return (height, width) if columns == expected else None
