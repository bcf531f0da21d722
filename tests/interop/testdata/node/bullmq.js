// Runs jobs with priorities, delays, retries and dependencies through BullMQ.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { FlowProducer, Queue, QueueEvents, Worker } from 'bullmq';

const connection = { host: '127.0.0.1', port: Number(process.argv[2]) };
const quiet = (emitter) => emitter.on('error', () => {}); // connections drop during the restart

const queue = quiet(new Queue('mail', { connection }));
const flows = quiet(new FlowProducer({ connection }));

// This worker stays connected through the restart.
const liveQueue = quiet(new Queue('live', { connection }));
const liveEvents = quiet(new QueueEvents('live', { connection }));
const liveWorker = quiet(new Worker('live', async (job) => job.data.n * 2, { connection, drainDelay: 1 }));
await liveEvents.waitUntilReady();
const double = async (n) => (await liveQueue.add('double', { n })).waitUntilFinished(liveEvents);
assert.equal(await double(4), 8);

const payload = { text: 'héllo "/\n', ratio: 0.1, big: 2 ** 52, list: [] };
for (const priority of [3, 1, 2]) await queue.add(`priority ${priority}`, payload, { priority });
const delayed = await queue.add('delayed', payload, { delay: 1500 });
const flaky = await queue.add('flaky', payload, { attempts: 3, backoff: { type: 'exponential', delay: 50 } });
const doomed = await queue.add('doomed', payload, { attempts: 2 });
await queue.add('once', payload, { jobId: 'only' });
await queue.add('twice', payload, { jobId: 'only' });
const children = [1, 2].map(() => ({ name: 'child', queueName: 'mail', data: payload }));
const flow = await flows.add({ name: 'parent', queueName: 'mail', data: payload, children });

console.log('restart');
await once(process.stdin, 'data');

const runs = [];
const worker = new Worker('mail', async (job) => {
  assert.deepEqual(job.data, payload);
  runs.push(job.name);
  if (job.name === 'doomed' || (job.name === 'flaky' && job.attemptsMade < 2)) throw new Error('no luck');
  if (job.name === 'parent') return Object.values(await job.getChildrenValues());
  return job.name;
}, { connection });

const finished = async () => (await queue.getCompletedCount()) + (await queue.getFailedCount());
while ((await finished()) < 10) await new Promise((resolve) => setTimeout(resolve, 50));

const reread = (job) => queue.getJob(job.id);
assert.deepEqual(runs.filter((name) => name.startsWith('priority')), ['priority 1', 'priority 2', 'priority 3']);
assert.deepEqual(runs.filter((name) => name === 'once' || name === 'twice'), ['once']);
assert.ok((await reread(delayed)).processedOn >= delayed.timestamp + 1500);
assert.equal((await reread(flaky)).attemptsMade, 3);
assert.equal(await flaky.getState(), 'completed');
assert.equal((await reread(doomed)).failedReason, 'no luck');
assert.deepEqual((await reread(flow.job)).returnvalue, ['child', 'child']);
assert.deepEqual(await queue.getJobCounts('completed', 'failed', 'waiting', 'delayed'), { completed: 9, failed: 1, waiting: 0, delayed: 0 });
assert.equal(await double(21), 42);

await worker.close();
await liveWorker.close(true);
await queue.obliterate();
assert.equal(await finished(), 0);
process.exit(0);
