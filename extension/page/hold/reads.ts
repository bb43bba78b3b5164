import type { Sending } from './messages';

const READING_METHODS = ['GET', 'HEAD', 'OPTIONS'];
const KEY_LENGTH = 2000;

const escaped = (word: string): string => word.replace(/[^\p{L}\d]/gu, '\\$&');

function decoded(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) => new TextDecoder().decode(Uint8Array.from(run.slice(1).split('%'), (hex) => parseInt(hex, 16))));
}

/** Gives the test of whether a request is plainly a read, by the daemon's words for an address that may act. */
export function plainReads(words: string[]): (method: string, url: string) => boolean {
  const acting = words.length > 0 ? new RegExp(`(?:^|[^a-z])(?:${words.map(escaped).join('|')})`) : undefined;
  return (method, url) => {
    const address = URL.parse(url);
    if (!address || !/^(http|ws)s?:$/.test(address.protocol)) return true;
    if (!READING_METHODS.includes(method)) return false;
    const text = decoded(address.pathname + address.search);
    return method === 'OPTIONS' || !(acting?.test(text.toLowerCase()) || acting?.test(text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase()));
  };
}

/** The same for each try of one write and each beat of a heartbeat, whose time stamps differ. */
export function likenessOf({ method, url, body = '' }: Sending): string {
  return `${method} ${url} ${body}`.slice(0, KEY_LENGTH).replace(/\d{6,}/g, '#');
}
