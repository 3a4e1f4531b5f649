// Quotes that come at random moments have no step of their own, only the one that their first few suggested.
// So a basket puts them on its own step, where each counts with its latest observation.
import type { Clock } from '../observe/clock.ts';
import type { Value } from './messages.ts';

/** Whether two members can be in one basket: not fixings or bars of different steps. */
export function canShareStep(a: Clock, b: Clock): boolean {
  return a.step === b.step || (!a.fixings && !b.fixings && Boolean(a.irregular ?? b.irregular));
}

/** The basket's slot in which a member's slot ends. */
export function resampledSlot(slot: number, member: Clock, basket: Clock): number {
  return member.step === basket.step ? slot : Math.floor(((slot + 1) * member.step - 1) / basket.step);
}

/** A member's value at each of the basket's steps that ends before its next value does. */
export function resample(value: Value, member: Clock, basket: Clock): Value[] {
  if (member.step === basket.step) return [value];
  const { step } = basket;
  const following = value.next === undefined ? value.slot + 1 : Math.floor(value.next / member.step);
  const [first, end] = [value.slot, following].map((slot) => resampledSlot(slot, member, basket));
  const isBeforeGap = following > value.slot + 1;
  return Array.from({ length: Math.min(end - first, isBeforeGap ? 1 : Infinity) }, (_, at) => ({
    ...value,
    slot: first + at,
    time: Math.max(value.time, (first + at) * step),
    next: (isBeforeGap ? end : first + at + 1) * step,
    provisional: value.provisional && resampledSlot(value.provisional, member, basket),
    stepsPerYear: (value.stepsPerYear * member.step) / step,
  }));
}
