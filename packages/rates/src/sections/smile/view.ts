import { formatP } from '@driftline/present';
import type { View } from '../../record/declaration.ts';
import type { fields } from './declaration.ts';

/** A smile's shape, in words. The test only fails to reject flatness, and a curve that it calls flat may still slope steeply. */
export const shapeInWords = ({ shape }: { shape: string }): string =>
  shape === 'flat' ? 'no clear shape' : shape;

export const view: View<typeof fields> = ({ smile }) => {
  const verdict = smile?.shape === 'flat' ? 'not shown to differ' : 'differs';
  const remark = smile ? `${verdict} from flat, ${formatP(smile.pValue)}` : undefined;
  return {
    headlines: [{ label: 'shape of vol', field: 'smile', value: smile && shapeInWords(smile), remark }],
  };
};
