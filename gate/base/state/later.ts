/**
 * A zod shape that is built when it is first used. Most calls check no stored file, and even `z.lazy` costs them the set-up of
 * zod's classes.
 */
export function later<Shape extends object>(build: () => Shape): Shape {
  let shape: Shape | undefined;
  return new Proxy({} as Shape, {
    get(_, key) {
      shape ??= build();
      const value = Reflect.get(shape, key);
      return typeof value === 'function' ? value.bind(shape) : value;
    },
  });
}
