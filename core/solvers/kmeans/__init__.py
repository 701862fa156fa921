"""Free centers in straight lines: FC-Kmeans, and the search that improves on one run of it."""
