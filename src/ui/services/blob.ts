import { zipPieces } from '../../base/zip.ts';

const BLOB_BYTES = 8e6;

/** A few megabytes at a time become a Blob, which a browser can keep on disk. So the whole need not fit in memory. */
export async function blobOf(
  pieces: Iterable<Uint8Array<ArrayBuffer>> | AsyncIterable<Uint8Array<ArrayBuffer>>,
): Promise<Blob> {
  const blobs: Blob[] = [];
  const waiting: Uint8Array<ArrayBuffer>[] = [];
  let bytes = 0;
  for await (const piece of pieces) {
    waiting.push(piece);
    if ((bytes += piece.length) < BLOB_BYTES) continue;
    blobs.push(new Blob(waiting.splice(0)));
    bytes = 0;
  }
  return new Blob([...blobs, ...waiting]);
}

export function zipped(files: Parameters<typeof zipPieces>[0]): Promise<Blob> {
  return blobOf(zipPieces(files));
}
