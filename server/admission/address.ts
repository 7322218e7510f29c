// The sender's address. It is used for GeoIP and the enrolment limit, and never stored or logged.
import { createHmac } from 'node:crypto';
import type { Request } from 'express';
import ipaddr from 'ipaddr.js';

export type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** As the trusted proxies report it, with IPv4 taken out of its IPv6 wrapping. */
export function addressOf({ ip }: Pick<Request, 'ip'>): Address | null {
  return ip && ipaddr.isValid(ip) ? ipaddr.process(ip) : null;
}

/**
 * The counter that an address's /24 or /48 shares today. The hash is keyed by the day and cut to
 * 22 bits, so cells cannot be linked across days, and several prefixes fit each even for someone
 * who has the key.
 */
export function prefixCell(secret: Uint8Array, day: number, address: Address | null): number {
  const prefix = address?.toByteArray().slice(0, address.kind() === 'ipv4' ? 3 : 6) ?? [];
  const mac = createHmac('sha256', secret).update(`blindtab/enrolment-cell/v1/${day}/`);
  return mac.update(Uint8Array.from(prefix)).digest().readUInt32LE() >>> 10;
}
