/** Makes each `ts` block a snippet. Anything after the language, such as `no-run`, leaves the block as it is. */
export function liveExamples({ renderer: { rules } }) {
  const { fence } = rules;
  rules.fence = (tokens, index, ...rest) => {
    const isRunnable = tokens[index].info.trim() === 'ts';
    const block = fence(tokens, index, ...rest);
    return isRunnable ? `<kindling-playground>${block}</kindling-playground>` : block;
  };
}

/** The pages link to source files, which the site does not hold. There, the link's text stands alone. */
export function unlinkSources({ core }) {
  core.ruler.push('unlink-sources', ({ tokens }) => {
    for (const { children } of tokens) {
      let isSource = false;
      for (const token of children ?? []) {
        if (token.type === 'link_open') isSource = token.attrGet('href').startsWith('../');
        if (isSource && token.type.startsWith('link_')) Object.assign(token, { type: 'text', content: '' });
      }
    }
  });
}

/** Vue would read `{{` in inline code as the start of an expression. */
export function literalInlineCode({ renderer: { rules } }) {
  const { code_inline } = rules;
  rules.code_inline = (...args) => code_inline(...args).replace('<code', '<code v-pre');
}
