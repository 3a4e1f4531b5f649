/** ∫₀ᵗ e^(−speed·s) ds: how long a drift acts over `time` when reversion wears it down. It is t at speed 0. */
export function decayedTime(speed: number, time: number): number {
  return speed === 0 ? time : -Math.expm1(-speed * time) / speed;
}
