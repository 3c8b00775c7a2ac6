"""The tests, and the tools that make their recordings."""
