import type { Migration } from '../migrate.ts';

export const toll: Migration = async () => {};
