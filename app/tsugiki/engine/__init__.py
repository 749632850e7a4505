"""One model at work: candidates, checks, ranking and explanation."""
