/** The Gemini API, for `startModel`. */
export const GEMINI_API = {
  path: /generateContent/i,
  read({ contents, tools }) {
    if (!tools?.[0]?.functionDeclarations?.length) return null;
    const fresh = contents
      .slice(contents.findLastIndex(({ role }) => role === 'model') + 1)
      .flatMap(({ parts }) => parts);
    return {
      first: JSON.stringify(contents[0]),
      texts: fresh.flatMap(({ text }) => text ?? []),
      results: fresh
        .flatMap(({ functionResponse }) => functionResponse ?? [])
        .map(({ id, response }) => [id, Object.values(response).join('\n')]),
    };
  },
  write(steps, _, url) {
    const parts = steps.map(({ id, tool, input, text }) =>
      tool ? { functionCall: { id, name: tool, args: input } } : { text },
    );
    const whole = JSON.stringify({
      candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    });
    return url.includes('alt=sse') ? { chunks: [whole] } : { whole };
  },
};
