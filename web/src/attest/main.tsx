import loadCore from '#core/wasm-attest.js';
import { startPage } from '../shared/phone.tsx';
import { AttestPage } from './AttestPage.tsx';
import { takeLink } from './session.ts';
import './attest.css';

const link = takeLink();
await startPage(loadCore, () => <AttestPage link={link} />);
