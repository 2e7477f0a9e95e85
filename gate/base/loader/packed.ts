/** How a bundle's last line begins. The hash of its chunks follows, and the line ends with the chunks themselves. */
export const PACKED = '// The bundled code ';

/** Where an install keeps that line, so that Node need not read it on every call. Each build's has a name of its own. */
export const packedFile = (bundle: string, hash: string): string => `${bundle}.${hash}.txt`;
