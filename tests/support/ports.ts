import { once } from 'node:events';
import { createServer } from 'node:net';

/** A loopback port that was free just now, for a program that cannot be asked to pick one. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}
