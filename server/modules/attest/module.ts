import type { Module } from '../module.ts';

export const attestModule: Module = { routes: () => [], jobs: [], pages: [] };
