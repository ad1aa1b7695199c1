"""Conversations that are spread over many records, put together again."""
