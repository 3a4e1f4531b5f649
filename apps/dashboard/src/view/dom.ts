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

/** Numbers with a true minus sign. */
export const typeset = (numbers: string): string => numbers.replace(/-(?=\d)/g, '−');
