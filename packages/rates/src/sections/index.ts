// One line for each section: what computes it. `declarations.ts` lists its part of the record.
export { alertsSection } from './alerts/section.ts';
export { basketSection } from './basket/section.ts';
export { covariatesSection } from './covariates/section.ts';
export { curveSection } from './curve/section.ts';
export { driftSection } from './drift/section.ts';
export { durationsSection } from './durations/section.ts';
export { floorSection } from './floor/section.ts';
export { forecastSection } from './forecast/section.ts';
export { impliedSmileSection } from './implied-smile/section.ts';
export { levelSection } from './level/section.ts';
export { modelsSection } from './models/section.ts';
export { pinnedDriftSection } from './pinned-drift/section.ts';
export { regimesSection } from './regimes/section.ts';
export { smileSection } from './smile/section.ts';
export { volSection } from './vol/section.ts';
export { yieldsSection } from './yields/section.ts';
