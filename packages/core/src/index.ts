export * from './distributions.ts';
export * from './estimator.ts';
export * from './moments.ts';
export * from './random.ts';
export * from './rolling.ts';
export * from './rows.ts';
export * from './span.ts';
export * from './window.ts';
