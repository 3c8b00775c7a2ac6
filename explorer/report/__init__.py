"""Verdicts + evidence -> findings, and the Report as text or JSON."""
