/** Ports for servers that cannot pick their own. */
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Below the system's own range, from which any other socket could get it before the server does, and above the end-to-end tests'. */
export async function freePort() {
  const [lowest, span, tries] = [32_000, 700, 100];
  for (let tried = 1; ; tried += 1) {
    const port = lowest + randomInt(span);
    const probe = createServer().listen(port, '127.0.0.1');
    try {
      await once(probe, 'listening');
      await once(probe.close(), 'close');
      return port;
    } catch (error) {
      if (tried === tries) throw error;
    }
  }
}
