/** What the PHP apps share. */

/** Serves a folder with PHP's own server. @param {import('./types.mjs').Place} place */
export function servePHP({ processes, port }, root, variables) {
  const words = ['php', '-d', 'opcache.enable_cli=1', '-S', `127.0.0.1:${port}`, '-t', root];
  return processes.serve(words, port, { PHP_CLI_SERVER_WORKERS: '4', ...variables });
}
