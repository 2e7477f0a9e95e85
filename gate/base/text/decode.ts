/** The text of a file as editors save it: UTF-8 or UTF-16, with or without a byte-order mark. */
export function decodeText(bytes: Buffer): string {
  const [first, second] = bytes;
  const even = bytes.length % 2 === 0 && bytes.length > 0;
  let text: string;
  if (even && ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0))) {
    text = bytes.toString('utf16le');
  } else if (even && ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0))) {
    text = Buffer.from(bytes).swap16().toString('utf16le');
  } else {
    text = bytes.toString('utf8');
  }
  return text.replace(/^\ufeff+/, '');
}

export function isBinary(bytes: Buffer): boolean {
  const utf16 = (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff);
  return !utf16 && bytes.subarray(0, 8192).includes(0);
}

export function isUtf8(bytes: Buffer): boolean {
  const text = bytes.toString('utf8');
  return !text.includes('\ufffd') || Buffer.from(text).equals(bytes);
}

/** The same bytes with every CRLF as LF. UTF-16LE is the one wide encoding that a host writes. */
export function withLf(bytes: Buffer): Buffer {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'latin1';
  return Buffer.from(bytes.toString(encoding).replace(/(?<!\r)\r+\n/g, '\n'), encoding);
}
