// The live page: it asks its server again and again for the scene at its address.
import './no-eval.ts';
import { HttpError } from '@driftline/client/request';
import * as rx from 'rxjs';
import { type Address, hashOf, symbolsOf } from './data/address.ts';
import { LiveScenes } from './data/live-scenes.ts';
import type { Scene } from './data/page-data.ts';
import { Dashboard } from './view/dashboard.ts';
import { byId } from './view/dom.ts';
import { currentAddress } from './view/navigation.ts';
import { showConnection, showFailure, showPause } from './view/status.ts';

const POLL = 1000;
/** A longer list is fetched less often. */
const SYMBOLS_PER_POLL = 1000;

const storedToken = (): string | undefined => sessionStorage.getItem('token') ?? undefined;
const scenes = new LiveScenes(new URL('.', location.href), storedToken);
const dashboard = new Dashboard();
let last: { address: Address; scene: Scene; heard: number } | undefined;

function show(address: Address, scene: Scene): void {
  last = { address, scene, heard: Date.now() };
  showConnection(scene.run);
  dashboard.show(address, scene);
}

/** Without a server, the last figures stay under a warning, but only those that the address asks for. */
function showOutage(address: Address, error: Error): void {
  if (error instanceof HttpError) last = undefined; // the server is there, and stands by none of them
  showFailure(error, { hasToken: storedToken() !== undefined, heard: last?.heard });
  if (!last) return dashboard.hide();
  const unknown = new Map(
    symbolsOf(address).map((symbol) => [symbol, 'This cannot be shown until the server is back.']),
  );
  const series = hashOf(address) === hashOf(last.address) ? last.scene.series : unknown;
  dashboard.show(address, { ...last.scene, series });
}

function follow(address: Address): rx.Observable<Scene> {
  return rx
    .defer(() => scenes.at(address))
    .pipe(
      rx.tap({ next: (scene) => show(address, scene), error: (error: Error) => showOutage(address, error) }),
      rx.retry({ delay: POLL }),
      rx.repeat({
        delay: () => rx.timer(POLL * Math.max(1, (last?.scene.rows.length ?? 0) / SYMBOLS_PER_POLL)),
      }),
    );
}

const signIns = rx.fromEvent(byId('sign-in'), 'submit').pipe(
  rx.tap((event) => {
    event.preventDefault();
    sessionStorage.setItem('token', byId<HTMLInputElement>('token').value);
  }),
);

/** A hidden tab lets go of the server, and must not come back with its old figures called live. */
function pause(): rx.Observable<never> {
  showPause();
  return rx.EMPTY;
}

rx.merge(rx.of(null), signIns, rx.fromEvent(window, 'hashchange'), rx.fromEvent(document, 'visibilitychange'))
  .pipe(rx.switchMap(() => (document.hidden ? pause() : follow(currentAddress()))))
  .subscribe();
