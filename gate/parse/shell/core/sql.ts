type DatabaseRule = 'db.destroy' | 'db.write';

const STANDARD_VALUE = "[^']*";

/** Comments and quoted values are data, and a quoted name starts neither. MySQL runs a comment that starts with `!`. */
function bare(sql: string, value = String.raw`(?:[^'\\]|\\.)*`): string {
  let unclosed = false;
  const tokens = new RegExp(String.raw`'${value}(')?|--[^\n]*|/\*(?!!).*?(?:\*/|$)|"[^"\n]*"|\x60[^\x60\n]*\x60`, 'gs');
  const text = sql.replace(tokens, (token, closed?: string) => {
    if (!token.startsWith("'")) return /^["`]/.test(token) ? token : ' ';
    unclosed ||= !closed;
    return /^'\w'$/.test(token) ? token : "'…'";
  });
  // A backslash escapes a quote in MySQL and not in standard SQL, so the reading that closes every value is taken.
  return unclosed && value !== STANDARD_VALUE ? bare(sql, STANDARD_VALUE) : text;
}

function gradeStatement(statement: string): DatabaseRule | undefined {
  const text = statement.replace(/^[\s(]*(\/\*!\d*\s*)?((begin|do\s+\$\w*\$)\s+)*/i, '').trim();
  if (/^explain\s+(?!.{0,20}analy[sz]e)/is.test(text)) return undefined;
  if (/^drop\s+(temp(orary)?\s)/i.test(text)) return 'db.write';
  if (/^(drop|truncate|flashback|dropall)\s|^(reset\s+master|purge\s|shutdown\b)/i.test(text)) return 'db.destroy';
  if (/^alter\s.*\s(drop\s+(?!default|not\s+null)|truncate\s|delete\s+where)/is.test(text)) return 'db.destroy';
  if (/^(create\s+or\s+replace\s+(table|database|schema)|insert\s+overwrite)\b/i.test(text)) return 'db.destroy';
  if (/^match\b.*\bdetach\s+delete\b/is.test(text)) return /\bwhere\b|\{/i.test(text) ? 'db.write' : 'db.destroy';
  const change =
    /(?:^|^(?:with|explain)\b.*?[\s(])(delete\s+(?:\w+\s+)?from\s|delete\s+[\w."]+\s*$|update\s+\S+(?:\s+\w+){0,2}?\s+set\s)(.*)/is.exec(
      text,
    );
  if (change) {
    const condition = /\bwhere\b(.*)/is.exec(change[2] ?? '')?.[1]?.trim();
    const always = condition === undefined || /(^|\bor\s+)\(?(true|1|(\d+|'\w')\s*=\s*\3)\)?\s*$/i.test(condition);
    return always ? 'db.destroy' : 'db.write';
  }
  return /^(insert|create|alter|grant|revoke|replace|merge|rename)\s/i.test(text) ? 'db.write' : undefined;
}

/** The statements of SQL text that change anything, each with its rule. */
export function gradeSql(sql: string): [DatabaseRule, string][] {
  return bare(sql)
    .split(/;|^[ \t]*(?:go[ \t]*|\\.*|\.\w.*)$/im)
    .flatMap((statement): [DatabaseRule, string][] => {
      const text = statement.replace(/\s+/g, ' ').trimStart();
      const rule = gradeStatement(text.slice(0, 20_000));
      return rule ? [[rule, text.trimEnd().slice(0, 120)]] : [];
    });
}

/** The same for the JavaScript of a MongoDB shell. */
export function gradeMongo(code: string): DatabaseRule | undefined {
  const text = code.replace(/"(?:[^"\\]|\\.)*("?)|'(?:[^'\\]|\\.)*('?)/gs, (token, double, single) =>
    double || single ? '""' : token,
  );
  if (
    /\.(drop\w*|shutdownServer)\s*\(|\.(deleteMany|remove|updateMany)\s*\(\s*(\{\s*\}\s*)?[,)]|\bdrop(Database)?\s*:/.test(
      text,
    )
  )
    return 'db.destroy';
  return /\.(insert|update|delete|remove|replace|create|bulkWrite|findOneAnd)\w*\s*\(/.test(text)
    ? 'db.write'
    : undefined;
}
