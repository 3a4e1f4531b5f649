// Preloaded into a process under test: logs what it still holds after a full collection, every few seconds.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

setInterval(() => {
  // Buffers are freed by the collection after the one that finds them dead.
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  console.error(JSON.stringify({ msg: 'memory', held: (heapUsed + external) / 2 ** 20 }));
}, 3000).unref();
