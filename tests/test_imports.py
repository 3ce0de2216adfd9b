from graphlib import TopologicalSorter

import grimp


def test_modules_have_no_import_cycle():
    """The graph includes lazy imports and those under TYPE_CHECKING. `static_order` raises on a cycle."""
    graph = grimp.build_graph("visualizer", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("visualizer.core.errors") < order.index("visualizer.cli.main")
