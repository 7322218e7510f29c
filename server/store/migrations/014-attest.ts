import type { Migration } from '../migrate.ts';

export const attest: Migration = async () => {};
