"""The way of a request, from texts to translations, by segments, the cache and jobs."""
