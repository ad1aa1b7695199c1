"""What jobs keep on disk or in S3: run folders, their Parquet tables and the raw IR."""
