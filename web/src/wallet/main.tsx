import '../shared/no-eval.ts';
import { loadCash, pageWallet } from '../shared/cash/open.ts';
import { startPage } from '../shared/phone.tsx';
import { WalletPage } from './WalletPage.tsx';

await startPage(loadCash, () => <WalletPage wallet={pageWallet()} />);
