"""The metrics as Prometheus reads them."""

from prometheus_client import generate_latest
from prometheus_client.parser import text_string_to_metric_families

from retrieval.cache.disk import Room
from service.api.metrics import Readings
from storage.totals import Totals


def samples_of(text):
    """By name and the values of the labels."""
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def every_metric():
    """What a new service with a broker serves."""
    totals = Totals(counts={}, reviews={}, paused={}, errands={}, longest_wait=0, runners=[])
    readings = Readings(totals=totals, broker_is_up=True, room=Room(1, 2), responses={})
    return generate_latest(readings).decode()


def every_family():
    return list(text_string_to_metric_families(every_metric()))
