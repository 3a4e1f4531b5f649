import { inTenorOrder, printable } from '@driftline/schema';
import type { Address } from '../data/address.ts';
import type { Scene } from '../data/page-data.ts';
import { arrange, byId, fill } from './dom.ts';
import { MorningView } from './morning-view.ts';
import { onPrint } from './paper.ts';
import { sourcesInWords } from './status.ts';
import { SymbolView } from './symbol-view.ts';
import { watchTheme } from './theme.ts';
import { Toolbar } from './toolbar.ts';

/** The page of estimates: the morning view, or one symbol's page under its toolbar. */
export class Dashboard {
  private readonly morning = new MorningView();
  private readonly toolbar = new Toolbar();
  private readonly symbol = new SymbolView();
  private shown?: { address: Address; scene: Scene };

  /** `sceneAt` gives any scene at once, as a report can. With it every symbol is printed, and else what is on the screen. */
  constructor(private readonly sceneAt?: (address: Address) => Scene) {
    watchTheme();
    onPrint((paper) => this.print(paper));
  }

  show(address: Address, given: Scene): void {
    const scene = { ...given, rows: inTenorOrder(given.rows) };
    const { symbol } = address;
    const isNewPage = this.shown && this.shown.address.symbol !== symbol;
    this.shown = { address, scene };
    fill(byId('title'), sourcesInWords(scene.run));
    document.title = `${symbol === undefined ? 'Morning view' : printable(symbol)} · Driftline`;
    if (symbol === undefined) {
      arrange(byId('content'), [this.morning.element]);
      this.morning.show(scene);
    } else {
      arrange(byId('content'), [this.toolbar.element, this.symbol.element]);
      this.toolbar.show(address, scene);
      this.symbol.show(address, scene);
    }
    if (!isNewPage) return;
    scrollTo(0, 0);
    if (document.activeElement === document.body) byId('content').focus({ preventScroll: true });
  }

  hide(): void {
    this.shown = undefined;
    arrange(byId('content'), []);
  }

  private print(paper: HTMLElement): void {
    if (!this.shown) return;
    const { address, scene } = this.shown;
    const open = address.symbol === undefined ? [] : [address.symbol];
    if (this.sceneAt || open.length === 0) {
      const morning = new MorningView({ rowsInPage: Infinity });
      paper.append(morning.element);
      morning.show(scene);
    }
    for (const symbol of this.sceneAt ? scene.rows.map((row) => row.symbol) : open) {
      const own = symbol === address.symbol ? address : { ...address, symbol, compare: [] };
      const view = new SymbolView({ repeatsRun: !this.sceneAt });
      paper.append(view.element);
      view.show(own, this.sceneAt?.(own) ?? scene);
    }
  }
}
