"""Waiting for what another thread or process does."""

import time

import pytest

PATIENCE_SECONDS = 90


def wait_for(condition, what):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Gave up waiting for {what}")
        time.sleep(0.03)
    return value
