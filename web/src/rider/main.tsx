import '../shared/no-eval.ts';
import { openRider } from '../../../apps/ride/rider.ts';
import { loadCores, pageDeps } from '../ride/open.ts';
import { startPage } from '../shared/phone.tsx';
import { RiderPage } from './RiderPage.tsx';

await startPage(loadCores, () => <RiderPage rider={openRider(pageDeps)} />);
