"""From a parallel corpus to a tuned model. Serving never imports this package."""
