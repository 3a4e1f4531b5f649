import { type Edges, KernelDensity } from '@driftline/kernel';
import { DensityMatching, estimateRates, KernelGmm, laggedColumns, moveColumns } from '@driftline/rates';
import type { Figure } from '@driftline/schema';
import type { Chart, Series } from './chart.ts';
import { readingsOf } from './sample.ts';

const POINTS = 121;

type Settings = { kernel: 'paper'; bandwidth: number; points: number[]; edges?: Edges };

const valuesOf = (curve: (Figure | null)[] = []): Series['values'] =>
  curve.map((figure) => figure?.value ?? null);

/** The paper's three figures, from what its text says of them. */
export function figuresOf(rates: number[]): Chart[] {
  const readings = readingsOf(rates);
  const [lowest, highest] = [Math.min(...rates), Math.max(...rates)];
  const levels = Array.from(
    { length: POINTS },
    (_, point) => lowest + ((highest - lowest) * point) / (POINTS - 1),
  );
  const panelsOf = (
    curve: (settings: Settings) => Series['values'],
    more: (settings: Settings) => Series[] = () => [],
  ): Chart['panels'] =>
    readings.map(({ name, bandwidth, edges }) => {
      const plain = { kernel: 'paper', bandwidth, points: levels } as const;
      const series = [
        { name: 'boundary kernel', values: curve({ ...plain, edges }) },
        { name: 'plain kernel', values: curve(plain) },
      ];
      return { name, series: [...series, ...more(plain)] };
    });

  const matched = (
    settings: Settings,
    drift?: (rate: number) => number,
  ): ReturnType<DensityMatching['read']> => {
    const estimator = new DensityMatching({ ...settings, drift });
    estimator.updateBatch(moveColumns(rates));
    return estimator.read();
  };
  const density = (settings: Settings): number[] => {
    const estimator = new KernelDensity(settings);
    estimator.updateBatch([Float64Array.from(rates)]);
    return estimator.read()?.density ?? [];
  };
  const headline = (settings: Settings): Series['values'] => {
    const estimator = new KernelGmm(settings);
    estimator.updateBatch(laggedColumns(rates));
    return valuesOf(estimator.read()?.vol);
  };
  const ours = {
    name: "Driftline's default",
    values: estimateRates(rates, { grid: levels }).curve?.vol ?? [],
  };

  return [
    {
      title: 'Figure 1: variance matched to the drift 0.25·(5.5% − r)',
      yLabel: 'variance (points² a year)',
      panels: panelsOf((settings) => matched(settings, (rate) => 0.25 * (5.5 - rate))?.variance ?? []),
    },
    { title: 'Figure 2: the density of levels', yLabel: 'density (per point)', panels: panelsOf(density) },
    {
      title: 'Figure 3: vol from the kernel-weighted GMM drift (a = 1) by density matching',
      yLabel: 'vol (points per root year)',
      panels: panelsOf(headline, (settings) => [
        { name: 'Aït-Sahalia (OLS drift)', values: valuesOf(matched(settings)?.vol) },
        ours,
      ]),
    },
  ].map((chart) => ({ ...chart, levels }));
}
