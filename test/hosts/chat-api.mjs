const textOf = (content) =>
  Array.isArray(content) ? content.map(({ text }) => text ?? '').join('\n') : (content ?? '');

/** A call whose input is a bare string is of a free-form tool. */
const callOf = ({ id, tool: name, input }, index) =>
  typeof input === 'string'
    ? { index, id, type: 'custom', custom: { name, input } }
    : { index, id, type: 'function', function: { name, arguments: JSON.stringify(input) } };

/** The Chat Completions API, for `startModel`. */
export const CHAT_API = {
  path: /\/chat\/completions$/,
  read({ messages, tools }) {
    if (!tools?.length) return null;
    const fresh = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    return {
      first: textOf(messages.find(({ role }) => role === 'user').content),
      texts: fresh.filter(({ role }) => role !== 'tool').map(({ content }) => textOf(content)),
      results: fresh.filter(({ role }) => role === 'tool').map((one) => [one.tool_call_id, textOf(one.content)]),
    };
  },
  write(steps, { stream, model }) {
    const calls = steps.filter(({ tool }) => tool).map(callOf);
    const message = { role: 'assistant', ...(calls.length > 0 ? { tool_calls: calls } : { content: steps[0].text }) };
    const finish_reason = calls.length > 0 ? 'tool_calls' : 'stop';
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const body = (object, choice) =>
      JSON.stringify({ id: 'chat', created: 0, model, usage, object, choices: [{ index: 0, ...choice }] });
    if (!stream) return { whole: body('chat.completion', { message, finish_reason }) };
    const choices = [
      { delta: message, finish_reason: null },
      { delta: {}, finish_reason },
    ];
    return { chunks: [...choices.map((choice) => body('chat.completion.chunk', choice)), '[DONE]'] };
  },
};
