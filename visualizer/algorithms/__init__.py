"""One package for each algorithm, the code that they share, and the registry that lists them."""
