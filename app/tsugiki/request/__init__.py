"""The way of a request, from texts to translations, with its cache and its jobs."""
