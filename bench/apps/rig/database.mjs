/** A MariaDB of an app's own, with no TCP port. */
import { userInfo } from 'node:os';
import { join } from 'node:path';

const NAME = 'app';

/** @typedef {Awaited<ReturnType<typeof startDatabase>>} Database */

/** @param {string} folder @param {import('./processes.mjs').Processes} processes */
export async function startDatabase(folder, processes) {
  const socket = join(folder, 'database.sock');
  const options = ['--no-defaults', `--user=${userInfo().username}`, `--datadir=${join(folder, 'database')}`, '--innodb-flush-log-at-trx-commit=0'];
  await processes.run(['mariadb-install-db', ...options, '--auth-root-authentication-method=normal', '--skip-test-db']);
  await processes.serve(['mariadbd', ...options, '--skip-networking', `--socket=${socket}`], socket);
  const client = ['mariadb', '--no-defaults', '--default-character-set=utf8mb4', `--socket=${socket}`, '--user=root', '--skip-column-names'];
  await processes.run([...client, `--execute=create database ${NAME} collate utf8mb4_bin`]);

  /** @param {string} sql @returns {Promise<string[]>} A line for each row. */
  const query = async (sql) => (await processes.run([...client, `--execute=${sql}`, NAME])).split('\n').filter(Boolean);

  /** @param {Record<string, string>} leftOut By table, a condition. @returns {Promise<string[]>} Every other row, after its table's name. */
  async function contents(leftOut) {
    const select = (table) => `select '${table}', \`${table}\`.* from \`${table}\` where (${leftOut[table] ?? 'false'}) is not true`;
    return query((await query('show tables')).map(select).join(';'));
  }

  return { name: NAME, socket, query, contents };
}
