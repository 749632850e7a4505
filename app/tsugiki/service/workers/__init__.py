"""Getting jobs to worker processes, on this machine or through Redis."""
