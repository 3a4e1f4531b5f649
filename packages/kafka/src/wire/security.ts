import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { flagOf, quote, UsageError } from '@driftline/schema';
import type { KafkaConfig, Mechanism } from 'kafkajs';
import type { ConnectionOptions } from '../options.ts';
import { passwordLogins } from './kafkajs-internals.ts';
import { withDisconnectCause, tokenLogin } from './login.ts';

type FileOption = 'tlsCa' | 'tlsCert' | 'tlsKey' | 'saslPasswordFile' | 'saslTokenFile';

function contents(options: ConnectionOptions, name: FileOption): string | undefined {
  const file = options[name];
  if (file === undefined) return undefined;
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw new UsageError(
      `${flagOf(name)} ${quote(file)} cannot be read (${(error as NodeJS.ErrnoException).code})`,
    );
  }
}

/** A file that is being renewed may be empty or absent for a moment, so it is given a second. */
async function readToken(options: ConnectionOptions): Promise<string> {
  for (let tries = 1; ; tries++, await sleep(100)) {
    try {
      const token = contents(options, 'saslTokenFile')?.trim() ?? '';
      if (/^[\w.~+/-]+=*$/.test(token)) return token; // RFC 6750, section 2.1
      throw new UsageError(
        `--sasl-token-file ${quote(options.saslTokenFile ?? '')} must hold one bearer token`,
      );
    } catch (error) {
      if (tries === 10) throw error;
    }
  }
}

function readUser(options: ConnectionOptions): { username: string; password: string } {
  const { saslUser: username } = options;
  const password =
    contents(options, 'saslPasswordFile')?.replace(/\r?\n$/, '') ?? process.env.DRIFTLINE_SASL_PASSWORD;
  if (!username || !password)
    throw new UsageError('--sasl needs --sasl-user, and --sasl-password-file or DRIFTLINE_SASL_PASSWORD');
  return { username, password };
}

function loginOf(
  options: ConnectionOptions,
  mechanism: NonNullable<ConnectionOptions['sasl']>,
): Mechanism['authenticationProvider'] {
  if (mechanism === 'oauthbearer') {
    if (!options.saslTokenFile) throw new UsageError('--sasl oauthbearer needs --sasl-token-file');
    return tokenLogin(() => readToken(options));
  }
  readUser(options); // so that a fault is named before any broker is asked
  return withDisconnectCause((parts) => passwordLogins[mechanism](readUser(options))(parts));
}

/** TLS and SASL settings. Secrets are read here, at each login, and are never part of the options. */
export function securityOf(options: ConnectionOptions): Pick<KafkaConfig, 'ssl' | 'sasl'> {
  const [ca, cert, key] = (['tlsCa', 'tlsCert', 'tlsKey'] as const).map((name) => contents(options, name));
  if ((cert === undefined) !== (key === undefined))
    throw new UsageError('--tls-cert and --tls-key go together');
  const ssl = options.tls || ca !== undefined || cert !== undefined ? { ca, cert, key } : undefined;

  const { sasl: mechanism } = options;
  if (options.saslTokenFile && mechanism !== 'oauthbearer')
    throw new UsageError('--sasl-token-file needs --sasl oauthbearer');
  if (!mechanism) {
    if (options.saslUser) throw new UsageError('--sasl-user needs --sasl to name the mechanism');
    return { ssl };
  }
  const authenticationProvider = loginOf(options, mechanism);
  if (!mechanism.startsWith('scram') && !ssl && !options.cleartextPassword)
    throw new UsageError(`--sasl ${mechanism} sends the secret as it is: add --tls, or --cleartext-password`);
  return { ssl, sasl: { mechanism, authenticationProvider } };
}
