"""Records jobs as MLflow runs. No other package imports MLflow."""
