"""Graph + rules + target -> verdicts and partitions."""
