"""What algorithms share that represent each cluster by a prototype, such as a centroid, and refine k of them."""
