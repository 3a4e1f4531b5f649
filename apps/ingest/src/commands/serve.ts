import { estimatesTopicOptions } from '@driftline/kafka/options';
import { defineCommand } from '../command.ts';
import { defaultPort, httpOptions } from '../http/options.ts';
import { stopSignal } from '../service/stop-signal.ts';
import { storeOptions } from '../store/options.ts';

export const serve = defineCommand({
  name: 'serve',
  summary: 'the estimates topic over HTTP, with the dashboard',
  options: { ...estimatesTopicOptions, ...httpOptions, ...storeOptions },
  examples: [
    'driftline serve --brokers 127.0.0.1:9092',
    'driftline serve --store history.db --store-size 20GB',
    'driftline serve --host 0.0.0.0 --token-file token.txt --allow-host rates.example.com',
  ],

  async run({ options }) {
    const { serveTopic } = await import('../http/topic-server.ts');
    // Clients come back to the same port after a restart, so no other will do.
    await serveTopic({ ...options, port: options.port ?? defaultPort }, stopSignal());
  },
});
