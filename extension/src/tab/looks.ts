// What the first paint can do without.
export { Customize } from './Customize.tsx';
export { Backdrop } from './scenes/Backdrop.tsx';
