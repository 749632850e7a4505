"""Counting more things than fit in memory: by partitions on disk, by running sums, and by hashes."""
