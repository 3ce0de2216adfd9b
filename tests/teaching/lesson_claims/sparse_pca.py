"""The claims of the lesson "sparse-pca"."""


def check_claims(pages, answered):
    pages[2].assert_text("0.5 and 0.5", "1 and 0")
    assert "(1, 0) in K-means" in answered[2].timeline.explain(3)
    k = pages[4]["parameters"]["k"]
    pages[4].assert_text(f"could {k} centroids", f"than {k - 1} component")
    assert all(pages[4].run_variant(seed=seed)["sse"] > pages[4]["pca_sse"] for seed in range(5))
    kept = len(pages[5]["components"])
    pages[5].assert_text(f"{pages[5].values.shape[1]} pixels", f"With {kept} components", f"needs {kept} weights")
    assert all(row["sse"] >= row["pca_sse"] * (1 - 1e-12) for row in pages[5]["errors_by_k"])
