/** Runs an app's commands and servers, and ends them. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createConnection } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const START_WAIT_MS = 180_000;
const POLL_MS = 100;
const KEPT_OUTPUT = 4000;

/** @typedef {ReturnType<typeof processesIn>} Processes */

async function accepts(address) {
  const socket = createConnection(address);
  const connected = await once(socket, 'connect').then(() => true, () => false);
  socket.destroy();
  return connected;
}

/** Kills the whole group, since PHP's workers outlive their parent. Nothing that an app holds is worth saving. */
function kill(child) {
  try {
    if (child.pid) process.kill(-child.pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** @param {string} folder Their working folder and home. */
export function processesIn(folder) {
  const running = new Set();
  const killAll = () => running.forEach(kill);
  // Ahead of the listener that removes their folders.
  process.prependListener('exit', killAll);

  function launch([command, ...args], variables) {
    const env = { PATH: `${process.env.PATH}:/usr/sbin`, HOME: folder, TMPDIR: folder, ...variables };
    const child = spawn(command, args, { cwd: folder, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    running.add(child);
    return child.on('close', () => running.delete(child));
  }

  return {
    /** @param {string[]} words @param {Record<string, string>} [variables] @returns {Promise<string>} Its output. */
    async run(words, variables) {
      const child = launch(words, variables);
      const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
      if (code !== 0) throw new Error(`${words[0]} failed:\n${(output + errors).slice(-KEPT_OUTPUT)}`);
      return output;
    },

    /** Starts a server, and waits until it listens on `address`: a loopback port, or a socket's path. */
    async serve(words, address, variables) {
      const child = launch(words, variables);
      let output = '';
      const keep = (said) => (output = (output + said).slice(-KEPT_OUTPUT));
      for (const stream of [child.stdout, child.stderr]) stream.on('data', keep);
      child.on('error', keep);
      const deadline = Date.now() + START_WAIT_MS;
      while (!(await accepts(typeof address === 'number' ? { host: '127.0.0.1', port: address } : address))) {
        if (!running.has(child) || Date.now() > deadline) throw new Error(`${words[0]} did not start:\n${output}`);
        await sleep(POLL_MS);
      }
    },

    async stop() {
      const closed = [...running].map((child) => once(child, 'close'));
      killAll();
      await Promise.all(closed);
      process.off('exit', killAll);
    },
  };
}
