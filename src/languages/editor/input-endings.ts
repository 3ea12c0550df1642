export const endsInBlankLine = (source: string): boolean => /\n[ \t]*$/.test(source);
export const endsInBackslash = (source: string): boolean => /(?<!\\)(\\\\)*\\$/.test(source);
