/** What a checkpoint holds. Anything past these caps is listed as skipped, and destroying it needs a person. */
export const CAPS = {
  /** One file that git does not already have. */
  fileBytes: 8 * 2 ** 20,
  /** The contents that one checkpoint may add to the store. */
  newBytes: 128 * 2 ** 20,
  newFiles: 5000,
  /** The whole store. */
  storeBytes: 512 * 2 ** 20,
};

/** Ignored folders that a build or an install makes again. They are never saved, and never worth a question. */
const REGENERATED =
  /(^|\/)(node_modules|dist|build|out|target|coverage|vendor|bin|obj|tmp|venv|__pycache__|\.(venv|cache|next|nuxt|output|turbo|svelte-kit|parcel-cache|gradle|tox|pytest_cache|mypy_cache|ruff_cache)|[^/]*\.egg-info)(\/|$)|\.(pyc|o|class|log|tsbuildinfo)$/;

export const isRegenerated = (path: string): boolean => REGENERATED.test(path);
