// Uses ioredis and node-redis with their default options.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import Redis from 'ioredis';
import { createClient } from 'redis';

const port = Number(process.argv[2]);
const unlock = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0";

const io = new Redis(port, '127.0.0.1').on('error', () => {});
io.defineCommand('unlock', { numberOfKeys: 1, lua: unlock });
const node = await createClient({ url: `redis://127.0.0.1:${port}` }).on('error', () => {}).connect();

await node.functionLoad("#!lua name=sums\nredis.register_function('add', function(keys, args) return redis.call('INCRBY', keys[1], args[1]) end)");
assert.equal(await node.fCall('add', { keys: ['total'], arguments: ['5'] }), 5);
assert.equal(await io.set('lock', 'mine', 'PX', 60000, 'NX'), 'OK');
assert.equal(await io.unlock('lock', 'yours'), 0);
assert.deepEqual(await io.multi().hset('user', 'name', 'Ada').hgetall('user').exec(), [[null, 1], [null, { name: 'Ada' }]]);

console.log('restart');
await once(process.stdin, 'data');

assert.equal(await io.unlock('lock', 'mine'), 1);
assert.equal(await node.fCall('add', { keys: ['total'], arguments: ['2'] }), 7);
assert.deepEqual({ ...(await node.hGetAll('user')) }, { name: 'Ada' });
process.exit(0);
