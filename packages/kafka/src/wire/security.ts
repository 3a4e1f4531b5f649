import { readFileSync } from 'node:fs';
import { flagOf, quote, UsageError } from '@driftline/schema';
import type { KafkaConfig, SASLOptions } from 'kafkajs';
import type { ConnectionOptions } from '../options.ts';

type FileOption = 'tlsCa' | 'tlsCert' | 'tlsKey' | 'saslPasswordFile';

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

/** TLS and SASL settings. Secrets are read here, at each connection, and are never part of the options. */
export function securityOf(options: ConnectionOptions): Pick<KafkaConfig, 'ssl' | 'sasl'> {
  const [ca, cert, key] = (['tlsCa', 'tlsCert', 'tlsKey'] as const).map((name) => contents(options, name));
  if ((cert === undefined) !== (key === undefined))
    throw new UsageError('--tls-cert and --tls-key go together');
  const ssl = options.tls || ca !== undefined || cert !== undefined ? { ca, cert, key } : undefined;

  const { sasl: mechanism, saslUser: username } = options;
  if (!mechanism) {
    if (username) throw new UsageError('--sasl-user needs --sasl to name the mechanism');
    return { ssl };
  }
  const password =
    contents(options, 'saslPasswordFile')?.replace(/\r?\n$/, '') ?? process.env.DRIFTLINE_SASL_PASSWORD;
  if (!username || !password)
    throw new UsageError('--sasl needs --sasl-user, and --sasl-password-file or DRIFTLINE_SASL_PASSWORD');
  if (mechanism === 'plain' && !ssl && !options.cleartextPassword)
    throw new UsageError('--sasl plain sends the password as it is: add --tls, or --cleartext-password');
  return { ssl, sasl: { mechanism, username, password } as SASLOptions };
}
