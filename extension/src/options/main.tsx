import { render } from 'preact';
import '../ui/base.css';
import './options.css';
import './screens.css';
import { Options } from './Options.tsx';

render(<Options />, document.body);
