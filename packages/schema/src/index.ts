export * from './errors.ts';
export * from './estimate/estimate.ts';
export { type Figure, figureSchema } from './estimate/figure.ts';
export * from './option.ts';
export * from './tick.ts';
export * from './time.ts';
