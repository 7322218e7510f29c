import type { Module } from '../module.ts';

export const cashModule: Module = { routes: () => [], jobs: [], pages: [] };
