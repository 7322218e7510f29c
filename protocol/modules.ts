// The systems that a server can run beside the ads, or without them.

export const MODULE_NAMES = ['cash', 'toll', 'ride', 'attest'] as const;
export type ModuleName = (typeof MODULE_NAMES)[number];

/** Under this path are a module's routes for anyone. They take no cookie, and any page may call them. */
export function publicPath(module: ModuleName): string {
  return `/v1/${module}`;
}

/** Under this path are its routes for the operator's token. */
export function adminPath(module: ModuleName): string {
  return `/api/v1/${module}`;
}
