"""The tabs of the top bar, and the categories in the picker of `MORE_TAB`."""

from visualizer.core.messages import Message
from visualizer.model.algorithm import Tab

DBSCAN_TAB = Tab("dbscan", Message("DBSCAN"))
PCA_KMEANS_TAB = Tab("pca-kmeans", Message("PCA & K-means"))
MORE_TAB = Tab("more", Message("More methods"))

CLUSTERING_CATEGORY = Message("Clustering")
DENSITY_CATEGORY = Message("Density and outliers")
EVALUATION_CATEGORY = Message("Evaluation")
CATEGORIES = (CLUSTERING_CATEGORY, DENSITY_CATEGORY, EVALUATION_CATEGORY)
