import { byId } from './dom.ts';

/** The colours of page.css. */
export type Colour =
  'card' | 'rule' | 'ink' | 'muted' | 'blue' | 'orange' | 'amber' | 'green' | 'red' | 'purple';

const STORED = 'driftline-theme';
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const resolved = new Map<Colour, string>();
const { dataset } = document.documentElement;

/** Emits `change` when what was painted must be painted again. */
export const themeChanges = new EventTarget();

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

export function repaint(): void {
  resolved.clear();
  themeChanges.dispatchEvent(new Event('change'));
}

/** A report opened in a mail program's sandbox, or with site data blocked, may not touch the storage. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** Follows the system's theme until the reader picks the other, and remembers that. */
export function watchTheme(): void {
  dataset.theme = withStorage((storage) => storage.getItem(STORED)) ?? '';
  prefersDark.addEventListener('change', repaint);
  byId('theme').addEventListener('click', () => {
    const theme = (dataset.theme ? dataset.theme === 'dark' : prefersDark.matches) ? 'light' : 'dark';
    withStorage((storage) => storage.setItem(STORED, theme));
    dataset.theme = theme;
    repaint();
  });
}
