import { quote } from '@driftline/schema';
import { rootCause } from './failures.ts';

/** What a request needs of the brokers' ACLs. A refusal tells only the kind of resource. */
export interface Needs {
  topic?: [operation: 'Describe' | 'DescribeConfigs' | 'Read' | 'Write' | 'Create' | 'Alter', name: string];
  /** To read. */
  group?: string;
  /** To write. */
  transactionalId?: string;
}

/** Rewords a refusal for want of an ACL, so that it names the operation and the resource. */
export function nameMissingAcl(error: unknown, { topic, group, transactionalId }: Needs): void {
  const cause = rootCause(error);
  const lacks = (operation: string, kind: string, name: string): void => {
    cause.message = `no ACL allows ${operation} on the ${kind} ${quote(name)}`;
  };
  // An idempotent producer gets its id from the cluster if it may write to any topic.
  if (topic && /^(TOPIC|CLUSTER)_AUTHORIZATION/.test(cause.type ?? '')) lacks(topic[0], 'topic', topic[1]);
  if (group && cause.type === 'GROUP_AUTHORIZATION_FAILED') lacks('Read', 'group', group);
  if (transactionalId && cause.type === 'TRANSACTIONAL_ID_AUTHORIZATION_FAILED')
    lacks('Write', 'transactional id', transactionalId);
}
