"""Runs the snippets of rules/rewrites/ in TensorFlow. docs/development.md says how."""
