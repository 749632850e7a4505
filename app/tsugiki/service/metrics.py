"""Prometheus metrics. Workers report through their replies, so a front end's figures cover them all."""

from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    """Every label's values come from the routes or the models, never from a request."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(name, meaning, labels, "tsugiki", registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(name, meaning, (), "tsugiki", registry=registry)

        def histogram(name: str, meaning: str, *labels: str) -> Histogram:
            return Histogram(name, meaning, labels, "tsugiki", registry=registry, buckets=_SECONDS)

        self.requests = histogram("request_seconds", "Time to answer a request.", "route", "status")
        stages = histogram("stage_seconds", "Time in each stage.", "stage", "pair", "backend")
        self.stage = cache(stages.labels)
        self.cache_hits = counter("cache_hits", "Sentences found in the cache.")
        self.cache_misses = counter("cache_misses", "Sentences not found in the cache.")
        self.redis_errors = counter("redis_errors", "Failed commands of the cache and the rate limit.")
        self.sentences = counter("sentences", "Sentences that workers translated.", "pair", "backend")
        self.source_words = counter("source_words", "Words in those sentences.", "pair", "backend")
        self.unknown_words = counter("unknown_words", "Words that no rule translated.", "pair", "backend")
        self.fallbacks = counter(
            "fallbacks", "Sentences whose neural translations all failed.", "pair", "backend"
        )
        self.failed_jobs = counter("failed_jobs", "Jobs whose worker died, hung or met a fault.")
        self.queue_depth = gauge("queue_depth", "Sentences that wait for a worker or are with one.")
        self.queue_characters = gauge("queue_characters", "How much of TSUGIKI_MAX_QUEUE is in use.")
        self.workers = gauge("workers", "Workers that are ready.")
