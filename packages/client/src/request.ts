import { printable } from '@driftline/schema';

/** The server's refusal, with its reason. */
export class HttpError extends Error {
  override name = 'HttpError';

  constructor(
    readonly status: number,
    reason: string,
  ) {
    super(`HTTP ${status}: ${printable(reason)}`);
  }
}

export interface RequestOptions {
  token?: string;
  /** The id of the last event read from a stream. */
  lastId?: string;
  signal?: AbortSignal;
}

/** The address of a path of the API, under a base that may have a path of its own. */
export function endpoint(base: string | URL, path: string): URL {
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/\/$/, '')}/v1/${path}`;
  return url;
}

/** A successful response, or an error that says why there is none. */
export async function request(url: URL, { token, lastId, signal }: RequestOptions): Promise<Response> {
  const headers: Record<string, string> = {};
  if (token) headers.authorization = `Bearer ${token.trim()}`;
  if (lastId) headers['last-event-id'] = lastId;
  const response = await fetch(url, { headers, signal }).catch((error: Error) => {
    signal?.throwIfAborted();
    const { message } = error.cause instanceof Error ? error.cause : error;
    throw new Error(`cannot reach ${url.origin}: ${message}`, { cause: error });
  });
  if (response.ok) return response;
  const body = (await response.json().catch(() => null)) as { reason?: string } | null;
  throw new HttpError(response.status, String(body?.reason ?? response.statusText));
}
