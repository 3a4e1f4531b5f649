/** A stop that takes longer than this many ms has hung. */
const DEADLINE = 20_000;

/** Aborts on the first SIGTERM or SIGINT. A second one ends the process at once, as it would by default. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => {
    process.off('SIGTERM', stop).off('SIGINT', stop);
    controller.abort();
    setTimeout(() => {
      throw new Error(`could not stop cleanly within ${DEADLINE / 1000} s`);
    }, DEADLINE).unref();
  };
  process.on('SIGTERM', stop).on('SIGINT', stop);
  return controller.signal;
}
