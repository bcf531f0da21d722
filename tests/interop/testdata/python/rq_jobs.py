"""Runs scheduled, retried and dependent jobs through RQ, on redis-py with its defaults."""
import sys
import time
from datetime import timedelta

from redis import Redis
from rq import Queue, Retry, Worker
from rq.scheduler import RQScheduler

import jobs

redis = Redis(host="127.0.0.1", port=int(sys.argv[1]))
queue = Queue("work", connection=redis)

total = queue.enqueue(jobs.add, 2, 3)
dependent = queue.enqueue(jobs.parent_result, depends_on=total)
flaky = queue.enqueue(jobs.fail_twice, retry=Retry(max=2))
doomed = queue.enqueue(jobs.fail)
later = queue.enqueue_in(timedelta(seconds=1), jobs.add, 20, 22)
lock = redis.lock("report", timeout=60)
assert lock.acquire()

print("restart", flush=True)
sys.stdin.readline()

assert not redis.lock("report").acquire(blocking=False)
lock.extend(10)
lock.release()

scheduler = RQScheduler([queue], connection=redis)
scheduler.acquire_locks()
while later.get_status() == "scheduled":
    scheduler.enqueue_scheduled_jobs()
    time.sleep(0.05)
Worker([queue], connection=redis).work(burst=True)

results = [job.return_value(refresh=True) for job in (total, dependent, flaky, later)]
assert results == [5, 5, 3, 42], results
assert queue.failed_job_registry.get_job_ids() == [doomed.id]
assert "no luck" in doomed.latest_result().exc_string
assert queue.count == 0
