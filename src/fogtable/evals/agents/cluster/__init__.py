"""Playing on a Dask cluster. Nothing else in Fogtable imports Dask."""
