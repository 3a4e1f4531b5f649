// The report: the page over data that is written into it.
import './no-eval.ts';
import type { Report } from './data/page-data.ts';
import { reportScene } from './data/report-scene.ts';
import { Dashboard } from './view/dashboard.ts';
import { byId } from './view/dom.ts';
import { followAddress } from './view/navigation.ts';
import { warnOfOmitted } from './view/status.ts';

const report = JSON.parse(byId('data').textContent) as Report;
const dashboard = new Dashboard((address) => reportScene(report, address));

warnOfOmitted(report.symbols.length, report.omitted);
followAddress((address) => dashboard.show(address, reportScene(report, address)));
