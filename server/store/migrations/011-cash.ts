import type { Migration } from '../migrate.ts';

export const cash: Migration = async () => {};
