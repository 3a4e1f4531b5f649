import type { Mechanism } from 'kafkajs';
import { isUnanswered } from './failures.ts';
import { Encoder } from './kafkajs-internals.ts';

type Login = Mechanism['authenticationProvider'];

/** kafkajs reports a connection that breaks during a login as refused credentials. This gives the true cause. */
export function withDisconnectCause(login: Login): Login {
  return (parts) => ({
    async authenticate() {
      let cut: unknown;
      const saslAuthenticate: typeof parts.saslAuthenticate = (step) =>
        parts.saslAuthenticate(step).catch((error: unknown) => {
          if (isUnanswered(error)) cut = error;
          throw error;
        });
      try {
        await login({ ...parts, saslAuthenticate }).authenticate();
      } catch (error) {
        throw cut ?? error;
      }
    },
  });
}

/**
 * OAUTHBEARER (RFC 7628). A broker refuses a token with a reply that is not empty and carries no error code, which
 * kafkajs's own login takes for success.
 */
export function tokenLogin(readToken: () => Promise<string>): Login {
  return ({ saslAuthenticate }) => ({
    async authenticate() {
      const message = Buffer.from(`n,,\x01auth=Bearer ${await readToken()}\x01\x01`);
      const refusal = await saslAuthenticate({
        request: { encode: () => new Encoder().writeBytes(message).buffer },
        response: { decode: (sized) => sized.subarray(4), parse: String },
      });
      if (refusal) throw new Error(`SASL OAUTHBEARER authentication failed: ${refusal}`);
    },
  });
}
