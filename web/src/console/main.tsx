import '../shared/no-eval.ts';
import { render } from 'preact';
import { applyTheme } from '../shared/controls.tsx';
import { App } from './App.tsx';
import { setToken } from './api.ts';
import './console.css';

/** Takes `#token=…` out of the address, so that it stays out of the history and of screenshots. */
function takeToken(): boolean {
  const token = location.hash.match(/^#token=([\w-]+)$/)?.[1];
  if (!token) return false;
  setToken(token);
  history.replaceState(null, '', '#/');
  return true;
}

takeToken();
addEventListener('hashchange', () => takeToken() && location.reload());
applyTheme();
render(<App />, document.body.appendChild(document.createElement('div')));
