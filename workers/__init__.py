"""A job's life: queue, review, publish."""
