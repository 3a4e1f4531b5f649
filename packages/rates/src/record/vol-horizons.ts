/** The steps of `volByHorizon` beyond one. Intraday each is twice the one before, as the removal of quote noise needs. */
export const VOL_HORIZONS = { daily: [2, 5, 21], intraday: [2, 4, 8, 16, 32, 64, 128] };
