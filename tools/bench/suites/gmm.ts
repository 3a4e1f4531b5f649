// A refit is one new observation, the oldest dropped, and CKLS solved again with its standard errors. Peers start each
// fit from the last; ours starts cold.
import { Rolling } from '@driftline/core';
import { type ModelFit, ModelGmm, simulate } from '@driftline/rates';
import { checkAgreement, type Entry, fileOf, type Race, runPeer, time } from '../harness.ts';

const PEER_REFITS = 20;
/** Several blocks' worth, so that each sample pays for the window's own upkeep. */
const OUR_REFITS = 1024;
const REPEATS = 5;
const PEERS = { 'R gmm': 'gmm.R', statsmodels: 'gmm.py' };

/** Fills a window, and gives the function that moves it on by one observation and refits. */
function rollingFit(rates: Float64Array, count: number): () => ModelFit {
  const window = new Rolling(() => new ModelGmm({ model: 'ckls', moments: 'euler' }), { count });
  let row = 0;
  const advance = (): void => window.update(row, rates[row], rates[row + 1] - rates[row++]);
  while (row < count) advance();
  return () => {
    advance();
    const fit = window.read();
    if (!fit.ok) throw new Error(fit.message);
    return fit;
  };
}

function microsecondsPerRefit(rates: Float64Array, count: number): Promise<number[]> {
  const refit = rollingFit(rates, count);
  return time(() => Array.from({ length: OUR_REFITS }, refit), REPEATS, 1000 / OUR_REFITS);
}

function peersOn(rates: Float64Array, count: number): Entry[] {
  const file = fileOf(rates.slice(0, count + PEER_REFITS + 1));
  const fits = Array.from({ length: PEER_REFITS }, rollingFit(rates, count));
  const ours = Object.values(fits[PEER_REFITS - 1].params);
  return Object.entries(PEERS).map(([name, script]) => {
    const args = [file, String(count), String(PEER_REFITS)];
    const peer = runPeer<{ params: number[]; samples: number[] }>(script, args);
    // Each parameter to 0.02 of its standard error.
    peer?.params.forEach((value, index) => {
      const errors = (value - (ours[index]?.value ?? NaN)) / (ours[index]?.se ?? NaN);
      checkAgreement(name, [1 + errors], [1], 0.02);
    });
    return { name, samples: peer?.samples };
  });
}

export default async function* gmm(): AsyncIterable<Race> {
  const rates = simulate({ model: 'ckls', length: 1_000_001 + (REPEATS + 1) * OUR_REFITS, substeps: 1 });
  const unit = 'µs a refit';
  let ours: number[] = [];
  for (const count of [1260, 10_000]) {
    ours = await microsecondsPerRefit(rates, count);
    const work = `rolling CKLS by GMM, window of ${count.toLocaleString('en')}`;
    yield { work, unit, ours, peers: peersOn(rates, count), target: 100 };
  }
  yield {
    work: 'rolling CKLS by GMM, window of 1,000,000',
    unit,
    ours: await microsecondsPerRefit(rates, 1_000_000),
    peers: [{ name: 'Driftline at 10,000', samples: ours }],
    // At most 1.5 times the cost.
    target: 0.67,
  };
}
