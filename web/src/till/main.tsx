import '../shared/no-eval.ts';
import { loadCash, pageTill } from '../shared/cash/open.ts';
import { startPage } from '../shared/phone.tsx';
import { TillPage } from './TillPage.tsx';

await startPage(loadCash, () => <TillPage till={pageTill()} />);
