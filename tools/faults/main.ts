// `npm run faults -- [--faults 100] [--seed 1]`: exactly once, checked under faults on three brokers of its own.
// `npm run faults -- --scale [CHECK…]`: many symbols, a long window, and memory over ten million ticks.
import { parseArgs } from 'node:util';
import { randomLcg } from 'd3-random';
import { faultRun } from './fault-run.ts';
import { type FaultKind, faultKinds } from './fleet.ts';
import { checkScale } from './scale.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    faults: { type: 'string', default: '100' },
    seed: { type: 'string', default: '1' },
    scale: { type: 'boolean' },
  },
});
// Exiting is what ends the child processes.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

if (values.scale) {
  await checkScale(positionals);
} else {
  const seed = Number(values.seed);
  const random = randomLcg(seed);
  const deck: FaultKind[] = [...faultKinds, 'broker-hang', 'kill', 'pause', 'kill', 'coordinator-move'];
  const faults = Array.from({ length: Number(values.faults) }, (_, index) => ({
    kind: deck[index % deck.length],
    rank: random(),
  }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ kind }) => kind);

  const { difference, ...counts } = await faultRun({ faults, seed, brokers: 3 }, (kind, index) =>
    console.log(`${index + 1}/${faults.length} ${kind}`),
  );
  console.log(counts);
  console.log(difference ?? "The committed estimates equal replay's, byte for byte.");
  process.exitCode = difference ? 1 : 0;
}
