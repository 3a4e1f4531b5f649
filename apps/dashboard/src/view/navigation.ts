// The browser's side of the address.
import { printable } from '@driftline/schema';
import { type Address, hashOf, parseAddress } from '../data/address.ts';
import { element } from './dom.ts';

export const currentAddress = (): Address => parseAddress(location.hash);

/** Changes part of the address, as a step that Back undoes. */
export function go(change: Address): void {
  location.hash = hashOf({ ...currentAddress(), ...change });
}

export const showAllDates = (): void => go({ from: undefined, to: undefined });

/** Calls `show` now, and whenever the address changes. */
export function followAddress(show: (address: Address) => void): void {
  addEventListener('hashchange', () => show(currentAddress()));
  show(currentAddress());
}

export const linkTo = (address: Address, text = printable(address.symbol ?? '')): HTMLElement =>
  element('a', { href: hashOf(address) }, text);
