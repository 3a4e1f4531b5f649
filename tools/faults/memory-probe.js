// Preloaded into a process under test: logs the megabytes that it holds, every few seconds.
import { heldBytes } from '@driftline/testing/memory';

setInterval(
  () => console.error(JSON.stringify({ msg: 'memory', held: heldBytes() / 2 ** 20 })),
  3000,
).unref();
