"""Language models behind one interface: vLLM, OpenAI-compatible servers and batch files."""
