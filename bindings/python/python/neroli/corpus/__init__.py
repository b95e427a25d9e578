"""The `neroli-corpus` command: folders of text, JSON Lines and Parquet, on a Dask cluster."""
