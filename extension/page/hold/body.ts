import { MostBodyBytes } from '../../../bridge/protocol/wire';
import type { Sending } from './messages';

export type Content = Pick<Sending, 'body' | 'content_type' | 'partial'>;

export const OVERRIDE_HEADERS = ['x-http-method-override', 'x-http-method', 'x-method-override'];

const FORM = 'application/x-www-form-urlencoded';

function text(body: string): Content {
  return { body: body.slice(0, MostBodyBytes), partial: body.length > MostBodyBytes };
}

export function contentOfBytes(bytes: Uint8Array, more = false): Content {
  const body = new TextDecoder().decode(bytes.subarray(0, MostBodyBytes));
  return { body, partial: more || bytes.length > MostBodyBytes || body.includes('\ufffd') };
}

export function contentOfForm(form: FormData): Content {
  const fields = [...form].map(([name, value]) => [name, typeof value === 'string' ? value : value.name && `${value.name} (${value.size} bytes)`]);
  return { ...text(String(new URLSearchParams(fields))), content_type: FORM };
}

/** Reads a body that can be read at once. A Blob or a stream gives undefined. */
export function contentOf(body: unknown): Content | undefined {
  if (body === undefined || body === null) return {};
  if (body instanceof FormData) return contentOfForm(body);
  if (body instanceof URLSearchParams) return { ...text(String(body)), content_type: FORM };
  if (body instanceof ArrayBuffer) return contentOfBytes(new Uint8Array(body));
  if (ArrayBuffer.isView(body)) return contentOfBytes(new Uint8Array(body.buffer, body.byteOffset, body.byteLength));
  if (body instanceof Blob) return undefined;
  return typeof body === 'string' ? text(body) : { partial: true };
}

export async function contentOfBlob(blob: Blob): Promise<Content> {
  const start = await blob.slice(0, MostBodyBytes).arrayBuffer();
  return { ...contentOfBytes(new Uint8Array(start), blob.size > MostBodyBytes), ...(blob.type && { content_type: blob.type }) };
}

/** A copy that the page cannot change while it waits, so that what was approved is what leaves. */
export function frozen<Body>(body: Body): Body {
  if (body instanceof URLSearchParams) return new URLSearchParams(body) as Body;
  if (body instanceof ArrayBuffer) return body.slice(0) as Body;
  if (ArrayBuffer.isView(body)) return new Uint8Array(body.buffer, body.byteOffset, body.byteLength).slice() as Body;
  if (!(body instanceof FormData)) return body;
  const copy = new FormData();
  for (const [name, value] of body) copy.append(name, value);
  return copy as Body;
}

/** The address as the page means it, or as it is if it is none. */
export function resolved(url: unknown): string {
  return URL.parse(String(url), 'document' in globalThis ? document.baseURI : location.href)?.href ?? String(url);
}
