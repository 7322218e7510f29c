import type { Module } from '../module.ts';

export const rideModule: Module = { routes: () => [], jobs: [], pages: [] };
