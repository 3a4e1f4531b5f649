export { defaultBandwidth, paperBandwidth, silvermanBandwidth } from './bandwidth.ts';
export { boundaryKernel } from './boundary-kernel.ts';
export {
  type Binned,
  checkOptions,
  CurveEstimator,
  type CurveOptions,
  type CurveReading,
} from './curve-estimator.ts';
export { density, densityAt } from './density.ts';
export { KernelDensity, LocalRegression, type RegressionOptions } from './estimators.ts';
export { gasserMullerWeights } from './gasser-muller.ts';
export { KernelMoments, type KernelMomentsOptions, type MomentCurves } from './kernel-moments.ts';
export { type Edges, type Kernel, kernelNames, kernels, type Smoothing } from './kernels.ts';
export { Lattice, type LatticeOptions, type LatticeSnapshot } from './lattice.ts';
export { likelihoodBandwidth, varianceCurve } from './likelihood-bandwidth.ts';
export { type Fitted, LocalMean, type Weighting, weightings } from './local-mean.ts';
export { Neighbourhood } from './neighbourhood.ts';
export { type Nodes, totalOf } from './nodes.ts';
export { fitWithError, localMeanOf, regress, type SmootherName, smootherNames } from './regression.ts';
export {
  bulkOf,
  coarsen,
  distanceToLevels,
  evenGrid,
  hasSpread,
  levelQuantile,
  levelSd,
  levelTick,
} from './spread.ts';
export { localVariance, logVarianceError, meanSquare } from './variance-fit.ts';
