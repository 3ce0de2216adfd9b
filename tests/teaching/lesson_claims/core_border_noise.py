"""The claims of the lesson "core-border-noise"."""

from scipy.spatial.distance import cdist


def check_claims(pages, answered):
    assert set(pages[1]["roles"]) == {"core", "border", "noise"}
    distances = cdist(pages[3].values[:1], pages[3].values[1:])[0]
    count = 1 + (distances <= pages[3]["parameters"]["eps"]).sum()
    pages[3].assert_text("lie {:.1f}, {:.1f}, {:.1f} and {:.1f} from P".format(*distances), f"make {count}")
    pages[3].assert_text(f"counts {count} points", f"counts {count - 1} points")
    assert answered[3].get_headline().startswith("Point P is a core point")
    a, _, c, *_ = line = pages[4].values[:, 0]
    pages[4].assert_text("at {:g}, {:g}, {:g}, {:g} and {:g}".format(*line), f"are {c - a:g} apart")
    assert c - a > pages[4]["parameters"]["eps"]
    assert answered[4].labels.tolist() == [0, 0, 0, 1, 1]
    assert pages[5].get_headline() == "Point A is noise, for now"
    assert pages[5].get_headline(1).startswith("Point B")
    assert pages[7].get_headline(1) == "Point I is a border point of cluster 2"
    assert (len(pages[8].points), pages[8].get_names("border"), pages[8].get_names("noise")) == (10, "AI", "EJ")
