// JSON logs on standard error. They never hold an address, a token, a ballot or a secret.
import { destination, type Logger, pino } from 'pino';

export type { Logger };

export function createLogger(service: string): Logger {
  const level = process.env.BLINDTAB_LOG_LEVEL ?? 'info';
  return pino({ level, base: { service } }, destination({ fd: 2, sync: true }));
}
