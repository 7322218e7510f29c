import '../shared/no-eval.ts';
import loadCore from '#core/wasm-toll.js';
import { startPage } from '../shared/phone.tsx';
import { App } from './App.tsx';
import { openCar } from './car.ts';
import './toll.css';

void startPage(loadCore, () => <App car={openCar()} />);
