type Child = Node | string;

/** A new element. Strings become text nodes: the page never parses anything as HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'style' | 'innerHTML' | 'outerHTML'>> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** `target`, in one of the colours of page.css. */
export function coloured(colour: string, target: HTMLElement): HTMLElement {
  target.style.color = `var(--${colour})`;
  return target;
}

/** An element of body.html. */
export function byId<Found extends HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

/** Replaces the content only if it differs, so that an update keeps the reader's selection where it can. */
export function fill(parent: Element, ...children: Child[]): void {
  const fresh = parent.cloneNode() as Element;
  fresh.append(...children);
  if (!fresh.isEqualNode(parent)) parent.replaceChildren(...fresh.childNodes);
}

/** Makes `cards` the content. If they already are, they stay put and keep the keyboard's focus. */
export function arrange(parent: Element, cards: Element[]): void {
  const { children } = parent;
  if (children.length !== cards.length || cards.some((card, at) => card !== children[at]))
    parent.replaceChildren(...cards);
}

/** Numbers with a true minus sign. Dates and names keep their hyphens. */
export const typeset = (numbers: string): string => numbers.replace(/(?<![\p{L}\d])-(?=\d)/gu, '−');

/** Makes `rows` a table's body, and replaces only the cells that differ, so that a link keeps the keyboard's focus. */
export function refill(body: Element, rows: Element[]): void {
  for (const spare of [...body.children].slice(rows.length)) spare.remove();
  rows.forEach((row, index) => {
    const cells = body.children.item(index)?.children;
    if (!cells) return body.append(row);
    [...row.children].forEach((cell, at) => cell.isEqualNode(cells[at]) || cells[at].replaceWith(cell));
  });
}

/** `name` is what a screen reader says, where the text is only a sign. */
export function button(text: string, onclick: () => void, name?: string): HTMLButtonElement {
  return element('button', { type: 'button', onclick, ...(name && { ariaLabel: name, title: name }) }, text);
}

/** `make`'s result for a key, made only the first time. */
export function kept<Value>(all: Map<string, Value>, key: string, make: () => Value): Value {
  if (!all.has(key)) all.set(key, make());
  return all.get(key) as Value;
}
