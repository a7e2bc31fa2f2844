// The types of dom.js. `byId` is for elements that the page's template always has.

type Attributes = Record<string, string | number | boolean | null | undefined>;
type Child = Node | string | number | false | null | undefined;

export function html(
  tag: string,
  attributes?: Attributes,
  ...children: (Child | Child[])[]
): HTMLElement;
export function svg(
  tag: string,
  attributes?: Attributes,
  ...children: (Child | Child[])[]
): SVGElement;
export function byId(id: string): HTMLElement;
export function prefersStillness(): boolean;
export function setAttributes(element: Element, attributes: Attributes): void;
export function setChildren(element: Element, ...children: (Child | Child[])[]): void;
