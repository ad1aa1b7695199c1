"""From bytes to values: locations, containers, encodings, JSON, CSV and Parquet."""
