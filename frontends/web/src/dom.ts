/** Making elements. Everything that is not one goes in as text, and a picture as an image, so nothing in it can run. */

export type Child = Node | string | null | false;

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== null && child !== false));
}

export function find<T extends Element = HTMLElement>(id: string, sort = HTMLElement as unknown as new () => T): T {
  const element = document.getElementById(id);
  if (element instanceof sort) return element;
  throw new Error(`the page has no #${id}`);
}

const SVG = "image/svg+xml";
/** How much larger than its own size a small picture is shown. */
const ZOOM = 1.4;

export function picture(svg: string, alt: string): HTMLImageElement {
  const image = make("img", { alt, className: "picture", src: URL.createObjectURL(new Blob([svg], { type: SVG })) });
  image.onload = () => {
    URL.revokeObjectURL(image.src);
    image.width = image.naturalWidth * ZOOM;
  };
  return image;
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: name.endsWith(".svg") ? SVG : "application/json" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
