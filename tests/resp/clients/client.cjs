// A game's use of node-redis, with its default settings and then with each protocol.
const assert = require('node:assert/strict');
const { createClient } = require('redis');

async function play(settings) {
  const url = `redis://default:secret@127.0.0.1:${process.argv[2]}`;
  const client = await createClient({ url, name: 'game', ...settings }).connect();
  await client.flushAll();
  const scores = [{ value: 'ana', score: 12.5 }, { value: 'cy', score: Infinity }];
  assert.equal(await client.zAdd('arena', scores), 2);
  assert.deepEqual(await client.zRangeWithScores('arena', 0, -1), scores);
  assert.deepEqual(await client.zRankWithScore('arena', 'ana'), { rank: 0, score: 12.5 });
  assert.equal(await client.zScore('arena', 'nobody'), null);
  assert.deepEqual(
      await client.multi().zIncrBy('arena', 20, 'bo').zRevRank('arena', 'bo').exec(), [20, 1]);
  assert.deepEqual(await client.zPopMin('arena'), scores[0]);

  const numbers = [...Array(2000).keys()];
  await Promise.all(numbers.map((score) => client.zAdd('big', { value: `m${score}`, score })));
  const scanned = [];
  for await (const page of client.zScanIterator('big', { COUNT: 300 })) scanned.push(...page);
  assert.deepEqual(scanned.map((row) => row.score), numbers);
  assert.equal(await client.sendCommand(['LADDER.RANK', 'big', 'm1999']), 1);
  assert.equal(await client.clientGetName(), 'game');
  await client.close();
}

console.log('node-redis', require('redis/package.json').version);
play({}).then(() => play({ RESP: 2 })).then(() => play({ RESP: 3 }));
