import type { Declaration, Outline } from '../languages/outline.ts';

const fromInside = (declaration: Declaration): Declaration => ({
  ...declaration,
  shape: declaration.innerShape ?? declaration.shape,
});

/** An outline as its own file sees it, with the private members of its types. */
export const innerOutline = (outline: Outline): Outline => ({
  ...outline,
  declarations: new Map([...outline.declarations].map(([name, declaration]) => [name, fromInside(declaration)])),
});
