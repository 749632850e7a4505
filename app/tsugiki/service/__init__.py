"""The HTTP service: a front end that handles text and the cache, and workers that translate."""
