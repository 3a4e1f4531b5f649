// The entry of a worker thread, which is built beside the command.
import { resolvePipeline } from '@driftline/pipeline';
import Tinypool from 'tinypool';
import { localShard, type Shard } from './shard.ts';

const shard = localShard(resolvePipeline(Tinypool.workerData as Record<string, unknown>));

export const run: Shard['run'] = (task) => shard.run(task);
export const end: Shard['end'] = () => shard.end();
