import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { configShape } from '../../../../gate/record/policy/config.ts';
import { PROJECT } from '../../../support/repo.ts';

test('the published schema has the keys and values that gate reads', () => {
  const published = JSON.parse(readFileSync(join(PROJECT, 'schema', 'config.schema.json'), 'utf8'));
  const outline = (given) => {
    const { properties, additionalProperties: rest, enum: values, type } = given.$ref ? published.$defs.strings : given;
    const keys = Object.entries(properties ?? {}).filter(([key]) => key !== '$schema');
    return (
      values ??
      (properties
        ? Object.fromEntries(keys.map(([key, child]) => [key, outline(child)]))
        : rest
          ? [outline(rest)]
          : type)
    );
  };
  expect(outline(published)).toEqual(outline(z.toJSONSchema(configShape())));
});
