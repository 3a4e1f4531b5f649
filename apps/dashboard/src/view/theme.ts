import { byId } from './dom.ts';

/** The colours of page.css. */
export type Colour =
  'card' | 'rule' | 'ink' | 'muted' | 'blue' | 'orange' | 'amber' | 'green' | 'red' | 'purple';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const resolved = new Map<Colour, string>();

/** A colour as a canvas needs it, in the current theme. */
export function paint(colour: Colour, opacity = 1): string {
  if (!resolved.has(colour)) {
    const probe = document.body.appendChild(document.createElement('i'));
    probe.style.color = `var(--${colour})`;
    resolved.set(colour, getComputedStyle(probe).color);
    probe.remove();
  }
  return `${resolved.get(colour)?.slice(0, -1)}, ${opacity})`;
}

/** Follows the system's theme until the reader picks the other. */
export function watchTheme(onChange: () => void): void {
  const { style } = document.documentElement;
  function changed(): void {
    resolved.clear();
    onChange();
  }
  prefersDark.addEventListener('change', changed);
  byId('theme').addEventListener('click', () => {
    const dark = style.colorScheme ? style.colorScheme === 'dark' : prefersDark.matches;
    style.colorScheme = dark ? 'light' : 'dark';
    changed();
  });
}
