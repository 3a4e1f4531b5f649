export * from './lattice.ts';
export * from './nodes.ts';
