// One line for each section: its part of the record. `index.ts` lists what computes it.
export { alerts } from './alerts/declaration.ts';
export { basket } from './basket/declaration.ts';
export { covariates } from './covariates/declaration.ts';
export { curve } from './curve/declaration.ts';
export { drift } from './drift/declaration.ts';
export { durations } from './durations/declaration.ts';
export { floor } from './floor/declaration.ts';
export { forecast } from './forecast/declaration.ts';
export { impliedSmile } from './implied-smile/declaration.ts';
export { level } from './level/declaration.ts';
export { models } from './models/declaration.ts';
export { pinnedDrift } from './pinned-drift/declaration.ts';
export { regimes } from './regimes/declaration.ts';
export { smile } from './smile/declaration.ts';
export { vol } from './vol/declaration.ts';
export { yields } from './yields/declaration.ts';
