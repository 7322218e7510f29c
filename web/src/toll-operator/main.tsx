import '../shared/no-eval.ts';
import { render } from 'preact';
import { applyTheme } from '../shared/controls.tsx';
import { App } from './App.tsx';
import { setToken } from './api.ts';
import './operator.css';

// The token leaves the address, so that it stays out of the history and of screenshots.
const token = location.hash.match(/^#token=([\w-]+)$/)?.[1];
if (token) {
  setToken(token);
  history.replaceState(null, '', location.pathname);
}
applyTheme();
render(<App />, document.body.appendChild(document.createElement('div')));
