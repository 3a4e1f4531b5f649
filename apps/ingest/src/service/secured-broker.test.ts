import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Deployment } from '@driftline/broker/deployment';
import { hasJava } from '@driftline/broker/java';
import { freePort, LocalBroker } from '@driftline/broker/local-broker';
import { market, ndjson } from '@driftline/broker/market';
import { eventually } from '@driftline/broker/topics';
import { reportSkip } from '@driftline/broker/test-broker';
import { scratchFolder } from '@driftline/testing/command';

const canRun = hasJava();
if (!canRun)
  reportSkip('the tests of TLS and SASL, which configure a broker of their own', 'Java 17 and Maven');

describe.runIf(canRun)('on a broker with TLS and SASL', () => {
  const password = 'correct-horse';
  const folder = scratchFolder();
  const [store, ca, passwordFile] = ['broker.p12', 'ca.pem', 'password'].map((name) => join(folder, name));
  const ticks = ndjson(market({ symbols: ['A'], spacing: 864e5 })(3));
  let broker;
  let address;

  beforeAll(async () => {
    const keytool = (...args) =>
      execFileSync('keytool', [...args, '-keystore', store, '-storepass', 'changeit'], { stdio: 'pipe' });
    keytool('-genkeypair', '-keyalg', 'EC', '-dname', 'CN=broker', '-ext', 'san=ip:127.0.0.1');
    keytool('-exportcert', '-rfc', '-file', ca);
    writeFileSync(passwordFile, `${password}\n`);
    const port = await freePort();
    address = `127.0.0.1:${port}`;
    const login = (mechanism, module) => [
      `listener.name.sasl_ssl.${mechanism}.sasl.jaas.config`,
      `org.apache.kafka.common.security.${module};`,
    ];
    broker = await LocalBroker.start({
      listeners: { SASL_SSL: port },
      format: [256, 512].map((bits) => `--add-scram=SCRAM-SHA-${bits}=[name=quant,password=${password}]`),
      settings: {
        'ssl.keystore.location': store,
        'ssl.keystore.password': 'changeit',
        'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
        ...Object.fromEntries([
          login('plain', `plain.PlainLoginModule required user_quant="${password}"`),
          login('scram-sha-256', 'scram.ScramLoginModule required'),
          login('scram-sha-512', 'scram.ScramLoginModule required'),
        ]),
      },
    });
  });
  afterAll(() => broker?.stop());

  const as = (mechanism) => ['--tls-ca', ca, '--sasl', mechanism, '--sasl-user', 'quant'];

  test('each mechanism works, with the password from a file or the environment', async () => {
    const deployment = new Deployment(address);
    const fromFile = ['--sasl-password-file', passwordFile];
    const outcomes = [
      await deployment.run(['publish', '-', ...as('plain')], ticks, { DRIFTLINE_SASL_PASSWORD: password }),
      await deployment.run(['ingest', '--step', '1d', '--until-end', ...as('scram-sha-512'), ...fromFile]),
      await deployment.run(['tail', '--from-beginning', '--until-end', ...as('scram-sha-256'), ...fromFile]),
    ];
    expect(outcomes).toMatchObject([{ status: 0 }, { status: 0 }, { status: 0 }]);
    expect(outcomes[2].stdout.trim().split('\n')).toHaveLength(3);
    expect(JSON.stringify(outcomes)).not.toContain(password);
  });

  test.each([
    ['a wrong password', () => as('scram-sha-512'), 1, /authentication failed/i],
    ['an untrusted certificate', () => ['--tls'], 1, /self.signed certificate/],
    ['no TLS', () => [], 1, /--tls or --sasl/],
    ['no login', () => ['--tls-ca', ca], 1, /--tls or --sasl/],
    ['a password in the clear', () => ['--sasl', 'plain', '--sasl-user', 'quant'], 2, /add --tls/],
  ])('%s is refused in one line, without the secret', async (_, flags, status, cause) => {
    const outcome = await new Deployment(address).run(['ingest', ...flags()], '', {
      DRIFTLINE_SASL_PASSWORD: 'wrong-horse',
    });
    expect(outcome).toMatchObject({ status, stderr: expect.stringMatching(/^driftline: .*\n$/) });
    expect(outcome.stderr).toMatch(cause);
    expect(outcome.stderr).not.toContain('horse');
  });

  // Last, since it ends the broker.
  test('a broker that stays away fails readiness, then ends the service in a few lines', async () => {
    const service = new Deployment(broker.brokers).start([
      'ingest',
      '--port',
      '0',
      '--broker-timeout',
      '15s',
    ]);
    const { url } = await eventually('the server', () => service.logged('listening')[0]);
    const readiness = async () => (await fetch(`${url}/readyz`)).status;
    await eventually('readiness', async () => (await readiness()) === 200);
    const before = service.log.length;
    await broker.halt('SIGKILL');
    await eventually('unreadiness', async () => (await readiness()) === 503);
    expect(await service.exited).toBe(1);
    expect(service.log.at(-1)).toMatch(/^driftline: gave up on Kafka after \d+ s/);
    expect(service.log.length - before).toBeLessThan(5);
  });
});
