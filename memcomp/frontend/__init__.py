"""From a conversation to the raw IR."""
