import type { Migration } from '../migrate.ts';

export const ride: Migration = async () => {};
