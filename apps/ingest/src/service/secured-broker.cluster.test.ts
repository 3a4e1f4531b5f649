import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Deployment } from '@driftline/broker/deployment';
import { hasJava } from '@driftline/broker/java';
import { freePort, LocalBroker } from '@driftline/broker/local-broker';
import { market, ndjson } from '@driftline/broker/market';
import { API, BrokerProxy } from '@driftline/broker/proxy';
import { allow, eventually } from '@driftline/broker/topics';
import { reportSkip } from '@driftline/broker/test-broker';
import { scratchFolder } from '@driftline/testing/command';

const canRun = hasJava();
if (!canRun)
  reportSkip('the tests of TLS and SASL, which configure a broker of their own', 'Java 17 and Maven');

describe.runIf(canRun)('on a broker with TLS and SASL', () => {
  const password = 'correct-horse';
  const folder = scratchFolder();
  const [store, ca, passwordFile] = ['broker.p12', 'ca.pem', 'password'].map((name) => join(folder, name));
  const [clientCert, clientKey, tokenFile] = ['client.pem', 'client.key', 'token'].map((name) =>
    join(folder, name),
  );
  const ticks = ndjson(market({ symbols: ['A'], spacing: 864e5 })(3));
  let broker;
  /** Of the listeners for SASL with TLS, SASL without it, and client certificates. */
  let address, cleartextAddress, certifiedAddress;

  beforeAll(async () => {
    const keytool = (...args) =>
      execFileSync('keytool', [...args, '-keystore', store, '-storepass', 'changeit'], { stdio: 'pipe' });
    keytool('-genkeypair', '-keyalg', 'EC', '-dname', 'CN=broker', '-ext', 'san=ip:127.0.0.1');
    keytool('-exportcert', '-rfc', '-file', ca);
    writeFileSync(passwordFile, `${password}\n`);
    const subject = ['-subj', '/CN=quant', '-keyout', clientKey, '-out', clientCert];
    execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject], { stdio: 'pipe' });
    const ports = await Promise.all([freePort(), freePort(), freePort()]);
    [address, cleartextAddress, certifiedAddress] = ports.map((port) => `127.0.0.1:${port}`);
    const login = (mechanism, module) =>
      ['sasl_ssl', 'sasl_plaintext'].map((listener) => [
        `listener.name.${listener}.${mechanism}.sasl.jaas.config`,
        `org.apache.kafka.common.security.${module};`,
      ]);
    broker = await LocalBroker.start({
      listeners: { SASL_SSL: ports[0], SASL_PLAINTEXT: ports[1], SSL: ports[2] },
      format: [256, 512].map((bits) => `--add-scram=SCRAM-SHA-${bits}=[name=quant,password=${password}]`),
      settings: {
        'ssl.keystore.location': store,
        'ssl.keystore.password': 'changeit',
        'listener.name.ssl.ssl.client.auth': 'required',
        'ssl.truststore.type': 'PEM',
        'ssl.truststore.location': clientCert,
        'listener.name.sasl_plaintext.oauthbearer.connections.max.reauth.ms': 2500,
        'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
        'super.users': 'User:ANONYMOUS;User:quant;User:CN=quant',
        'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER',
        ...Object.fromEntries([
          ...login('plain', `plain.PlainLoginModule required user_quant="${password}"`),
          ...login('scram-sha-256', 'scram.ScramLoginModule required'),
          ...login('scram-sha-512', 'scram.ScramLoginModule required'),
          ...login(
            'oauthbearer',
            'oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker"',
          ),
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

  test('a client certificate is presented, and its lack is refused in one line', async () => {
    const deployment = new Deployment(certifiedAddress);
    await deployment.must(
      ['publish', '-', '--tls-ca', ca, '--tls-cert', clientCert, '--tls-key', clientKey],
      ticks,
    );
    expect(await deployment.run(['publish', '-', '--tls-ca', ca], ticks)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^driftline: cannot connect.*(certificate|--tls-cert).*\n$/),
    });
  });

  async function startProxy() {
    const proxy = await BrokerProxy.start(cleartextAddress);
    onTestFinished(() => proxy.stop());
    return proxy;
  }

  test('a connection that is cut during the login is tried again, at the start and later', async () => {
    const proxy = await startProxy();
    // SCRAM takes two steps. These cut the first five tries, and two logins after the first that succeeds.
    const cuts = { [API.saslHandshake]: [1, 2], [API.saslAuthenticate]: [1, 2, 4, 7, 9] };
    const seen = { [API.saslHandshake]: 0, [API.saslAuthenticate]: 0 };
    proxy.onRequest = (_, api) => (cuts[api]?.includes(++seen[api]) ? 'cut' : undefined);
    const login = ['--sasl', 'scram-sha-256', '--sasl-user', 'quant', '--sasl-password-file', passwordFile];
    const { stderr } = await new Deployment(proxy.brokers).must(['publish', '-', ...login], ticks);
    expect(stderr).toContain('3 ticks published');
    expect(seen[API.saslAuthenticate]).toBeGreaterThan(9);
  });

  /** Writes an unsigned JWT, which the broker's default validator takes. */
  function writeToken(sub, seconds = 3600) {
    const now = Math.floor(Date.now() / 1000);
    const parts = [{ alg: 'none' }, { sub, iat: now - 7200, exp: now + seconds }];
    const token = `${parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.')}.`;
    writeFileSync(tokenFile, `${token}\n`);
    return token;
  }
  const withToken = ['--sasl', 'oauthbearer', '--sasl-token-file', tokenFile];

  test('a token is read anew when its login is renewed, and one that has expired ends the command', async () => {
    const proxy = await startProxy();
    const logins = [];
    let sent = false;
    proxy.onRequest = (request, api) => {
      if (api === API.saslAuthenticate) logins.push(String(request));
      sent ||= api === API.produce;
    };
    const first = writeToken('quant');
    const publisher = new Deployment(proxy.brokers).start([
      'publish',
      '-',
      ...withToken,
      '--cleartext-password',
    ]);
    const next = market({ symbols: ['A'], spacing: 864e5 });
    publisher.child.stdin.on('error', () => undefined); // it will exit without reading
    const feedUntil = (what, probe) =>
      eventually(what, () => (publisher.child.stdin.write(ndjson(next(1))), probe()));
    await feedUntil('a first tick', () => sent);
    expect(logins.at(-1)).toContain(first);
    const second = writeToken('quant', 7200);
    await feedUntil('the second token', () => logins.at(-1).includes(second));
    expect(publisher.child.exitCode).toBeNull();

    const expired = writeToken('quant', -3600);
    await feedUntil('the refusal', () => publisher.child.exitCode !== null);
    expect(await publisher.exited).toBe(1);
    expect(publisher.log.at(-1)).toMatch(/OAUTHBEARER authentication failed.*invalid_token/);
    expect(publisher.log.join()).not.toContain(expired);
  });

  test('each missing ACL is named in one line, and those that the reference lists are enough', async () => {
    const deployment = new Deployment(address);
    const { group, ticksTopic, estimatesTopic, stateTopic } = deployment;
    writeToken(group);
    const flags = [...withToken, '--tls-ca', ca];
    const grant = (...acl) => allow(broker.brokers, group, ...acl);
    const ingest = ['ingest', '--step', '1d', '--until-end'];
    const expectLack = async (command, operation, kind, name) => {
      const { status, stderr } = await deployment.run([...command, ...flags], ticks);
      expect(status).toBe(1);
      expect(stderr.split('\n').at(-2)).toContain(`no ACL allows ${operation} on the ${kind} "${name}"`);
    };

    await grant('Describe', 'topic', `${group}.*`);
    await expectLack(['publish', '-'], 'Create', 'topic', ticksTopic);
    await grant('Create', 'topic', `${group}.*`);
    await expectLack(['publish', '-'], 'Write', 'topic', ticksTopic);
    await grant('Write', 'topic', ticksTopic);
    await deployment.must(['publish', '-', ...flags], ticks);

    await expectLack(ingest, 'Read', 'group', group);
    await grant('Read', 'group', group);
    await expectLack(ingest, 'Write', 'transactional id', `${group}.0`);
    await grant('Write', 'transactional id', `${group}.*`);
    for (const topic of [stateTopic, ...['symbols', 'routed'].map((name) => `${group}.${name}`)])
      for (const operation of ['Read', 'Write']) await grant(operation, 'topic', topic);
    await expectLack(ingest, 'Read', 'topic', ticksTopic);
    await grant('Read', 'topic', ticksTopic);
    await expectLack(ingest, 'Write', 'topic', estimatesTopic);
    await grant('Write', 'topic', estimatesTopic);
    expect((await deployment.must([...ingest, ...flags])).stderr).toContain('"estimates":3');
  });

  // Last, since it ends the broker.
  test('a broker that stays away fails readiness, then ends the service in a few lines', async () => {
    const service = new Deployment(broker.brokers).start([
      'ingest',
      '--port',
      '0',
      '--broker-timeout',
      '10s',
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
