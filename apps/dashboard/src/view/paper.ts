// Printing. A canvas keeps the width and colours that it was drawn in, so paper gets a copy of its own.
import { byId } from './dom.ts';
import { repaint } from './theme.ts';

/** Paper cannot scroll, so a table that is too wide for it shrinks. */
function fitTables(paper: HTMLElement): void {
  for (const frame of paper.querySelectorAll('.scroll')) {
    const table = frame.firstElementChild as HTMLElement;
    if (table.offsetWidth > frame.clientWidth)
      table.style.zoom = String((0.98 * frame.clientWidth) / table.offsetWidth);
  }
}

/** Has `write` fill the paper before each printing. It is laid out unseen, in light colours and at the width of A4. */
export function onPrint(write: (paper: HTMLElement) => void): void {
  const paper = byId('paper');
  function turn(isPrinting: boolean): void {
    paper.replaceChildren();
    document.documentElement.classList.toggle('printing', isPrinting);
    repaint();
  }
  addEventListener('beforeprint', () => {
    turn(true);
    write(paper);
    fitTables(paper);
  });
  addEventListener('afterprint', () => turn(false));
  byId('print').addEventListener('click', () => print());
}
