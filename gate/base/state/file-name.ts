/** A safe file name for an id or path from outside. Plain ids stay as they are; FNV-1a keeps the others apart. */
export function fileNameFor(text: string): string {
  if (/^\w[\w-]{0,99}$/.test(text)) return text;
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return `${text.slice(-40).replace(/[^\w-]/g, '_')}-${hash.toString(16)}`;
}
