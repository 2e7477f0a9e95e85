/** `gate assess` of these files' new contents. Null deletes one. */
export const assess = (made, files, flags = '') =>
  made.json(
    `assess -${flags}`,
    JSON.stringify({
      files: Object.entries(files).map(([path, content]) =>
        content === null ? { path, delete: true } : { path, content },
      ),
    }),
  );

/** A question mark stands after each place that was found by name alone. */
export const places = (found) => found.map(({ path, line, approximate }) => `${path}:${line}${approximate ? '?' : ''}`);

export const usersOf = (made, target) => places(made.json(['dependents', target]).dependents);
