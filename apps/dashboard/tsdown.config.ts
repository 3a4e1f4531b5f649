import type { UserConfig } from 'tsdown';

/** Browser bundles; paths are relative to the workspace root. */
const bundles: UserConfig[] = [];
export default bundles;
