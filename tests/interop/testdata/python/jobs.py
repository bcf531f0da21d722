"""The work that rq_jobs.py queues. RQ imports it by name."""
from rq import get_current_job


def add(a, b):
    return a + b


def fail_twice():
    job = get_current_job()
    runs = job.connection.incr("runs")
    if runs < 3:
        raise RuntimeError("no luck")
    return runs


def fail():
    raise RuntimeError("no luck")


def parent_result():
    return get_current_job().dependency.return_value()
