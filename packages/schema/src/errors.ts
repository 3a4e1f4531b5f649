/** Bad usage or an unreadable input. The message is one line that names the cause; the command exits 2. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** Users' text, made safe for one line of a terminal: control and direction characters show as escapes. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Users' text, quoted and cut short for a message. */
export function quote(text: string): string {
  return `"${printable(text.length > 60 ? `${text.slice(0, 60)}…` : text)}"`;
}
