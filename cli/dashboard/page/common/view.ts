import type { Child } from './dom.ts';

interface PageRoute {
  /** The last part of the path, for a view of one thing. */
  id: string;
  params: URLSearchParams;
  /** It is already on the screen, and this is an update. */
  again: boolean;
}

export interface Drawn {
  title: string;
  body: Child;
  /** The server has more to say, so it is asked again though nothing changed. */
  behind?: boolean;
  /** Runs once the body is in the document. */
  shown?(): void;
}

export type PageView = (route: PageRoute) => Promise<Drawn>;
