import { formatP } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

export const view: View<typeof fields> = ({ smile }) => {
  const remark = smile ? `test of flat: ${formatP(smile.pValue)}` : undefined;
  return { headlines: [{ label: 'shape of vol', field: 'smile', value: smile && smile.shape, remark }] };
};
