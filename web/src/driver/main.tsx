import '../shared/no-eval.ts';
import { openDriver } from '../../../apps/ride/driver.ts';
import { loadCores, pageDeps } from '../ride/open.ts';
import { pageAttester } from '../shared/attester.ts';
import { pageTill } from '../shared/cash/open.ts';
import { startPage } from '../shared/phone.tsx';
import { DriverPage } from './DriverPage.tsx';

await startPage(loadCores, () => {
  const till = pageTill();
  const driver = openDriver({ ...pageDeps, till, attester: pageAttester() });
  return <DriverPage driver={driver} till={till} />;
});
