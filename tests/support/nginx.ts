// The shipped nginx example, on loopback, with only its ports and paths changed.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { freePort } from '../../demo/processes.ts';
import { nginxPath, opensslPath } from '../../scripts/lib/servers.mjs';
import { tempDir } from './folders.ts';

export async function startNginx([first, second = first]) {
  if (!nginxPath()) throw new Error('nginx is missing; `npm test` installs it');
  const dir = tempDir();
  const port = await freePort();
  const certify =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test ' +
    '-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem';
  execFileSync(opensslPath(), certify.split(' '), { cwd: dir, stdio: 'pipe' });

  let site = readFileSync(new URL('../../deploy/nginx.conf', import.meta.url), 'utf8');
  for (const [shipped, local] of Object.entries({
    '127.0.0.1:8480': `127.0.0.1:${first}`,
    '127.0.0.1:8481': `127.0.0.1:${second}`,
    'listen 443': `listen 127.0.0.1:${port}`,
    '/etc/ssl/blindtab': dir,
    '/var/cache/nginx/blindtab': join(dir, 'cache'),
  })) {
    if (!site.includes(shipped)) throw new Error(`the example no longer has ${shipped}`);
    site = site.replaceAll(shipped, local);
  }
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  writeFileSync(
    join(dir, 'nginx.conf'),
    `${process.getuid() === 0 ? `user ${userInfo().username};` : ''}
    daemon off; pid nginx.pid; events {}
    http { ${temporary.map((name) => `${name}_temp_path ${name};`).join(' ')}\n${site} }`,
  );
  const args = ['-p', dir, '-c', 'nginx.conf', '-e', join(dir, 'error.log')];
  const nginx = spawn(nginxPath(), args, { stdio: ['ignore', 'ignore', 'inherit'] });
  onTestFinished(() => nginx.kill() && once(nginx, 'exit'));

  const ca = readFileSync(join(dir, 'fullchain.pem'));
  /** With `hangUp`, the reply is never read. */
  function ask(path, { body, headers, hangUp = false } = {}) {
    return new Promise((resolve, reject) => {
      const method = body ? 'POST' : 'GET';
      const options = { host: '127.0.0.1', port, path, method, headers, ca, agent: false };
      const sent = request(options, (reply) => {
        if (hangUp) return sent.destroy(new Error('hung up'));
        const { statusCode: status, headers } = reply;
        reply
          .toArray()
          .then((chunks) => resolve({ status, headers, bytes: Buffer.concat(chunks) }), reject);
      });
      sent.on('error', reject).end(body);
    });
  }
  await vi.waitFor(() => ask('/metrics'), 30_000);
  return { ask, dir };
}
