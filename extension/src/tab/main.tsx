import { render } from 'preact';
import '../ui/base.css';
import './tab.css';
import './scenes/scenes.css';
import './sponsored/sponsored.css';
import { NewTab } from './NewTab.tsx';

document.body.replaceChildren();
render(<NewTab />, document.body);
