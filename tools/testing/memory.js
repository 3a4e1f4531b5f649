// Plain JavaScript, because it is also preloaded into the built command.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

/** The bytes that this process still holds after a full collection. */
export function heldBytes() {
  // Buffers are freed by the collection after the one that finds them dead.
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
