from visualizer.data.tables import InputSource, ReadOptions, read_table


def read_content(content, **options):
    return read_table(InputSource("points.csv", content), ReadOptions(**options))


def read_points(content, **options):
    return read_content(content, **options).points


def read_values(content, **options):
    return read_points(content, **options).values.tolist()
