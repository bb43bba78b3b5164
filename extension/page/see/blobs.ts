/** Keeps a file, in base64, inside one message. */
const MAX_FILE_BYTES = 20 << 20;

/** The PDF at a blob address of this origin, with its bytes in base64 if they are wanted and not too many. Undefined if there is none. */
export async function blobPdf(address: string, withBytes: boolean): Promise<{ file?: string } | undefined> {
  if (!address.startsWith(`blob:${location.origin}/`)) return undefined;
  // The page may have revoked the address.
  const blob = await fetch(address).then((response) => response.blob(), () => undefined);
  if (blob?.type !== 'application/pdf') return undefined;
  if (!withBytes || blob.size > MAX_FILE_BYTES) return {};
  return { file: btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join('')) };
}
