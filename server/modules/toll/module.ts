import type { Module } from '../module.ts';

export const tollModule: Module = { routes: () => [], jobs: [], pages: [] };
